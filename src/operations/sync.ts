import { Refusal } from '../core/errors.js';
import { HANDOFF_FILE, HANDOFF_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { plural } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { editsOf, newSecrets } from '../checks/new-secrets.js';
import { occurrencesBetween, occurrencesIn } from '../history-log/occurrences.js';
import { stageEverythingUnder } from '../repo/git-index.js';
import { commitOf, forkPoint, isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { uncommittedFiles, workingSnapshot } from '../repo/working-tree.js';
import { refreshIfPossible, refuseHandWritten } from '../handoff-file/write.js';
import { foldFragments, logOccurrences, writeFragment } from '../history-log/write.js';
import { linesBeyond, restoreHandoff, restoreHistory } from '../trunk/restore.js';

const OWN_PATHS = [HANDOFF_FOLDER, HANDOFF_FILE];

/** The commit that added the product's lines to `.gitattributes`: from there on, hooks should have logged everything. */
async function adoptionCommit(repo: Repository): Promise<string | undefined> {
  if (!(await commitOf(repo, 'HEAD'))) return undefined;
  const search = ['log', '-1', '--no-show-signature', '--format=%H', '-Smerge=handoff'];
  return (await repo.git([...search, 'HEAD', '--', '.gitattributes'])) || undefined;
}

async function logSince(
  repo: Repository,
  since: string | undefined,
  journal: Journal,
): Promise<string[]> {
  const [working, head] = [await workingSnapshot(repo), await commitOf(repo, 'HEAD')];
  const committed = head && since ? await occurrencesIn(repo, [head, `^${since}`]) : [];
  const occurrences = [...committed, ...(await occurrencesBetween(repo, head, working))];
  const logged = await logOccurrences(
    repo,
    working,
    treeSnapshot(repo, since ?? head),
    occurrences,
    journal.options,
  );
  return logged > 0 ? [`logged ${plural(logged, 'transition')}`] : [];
}

/** Takes a branch's changes to the generated files back, and keeps its history lines in a fragment. */
async function restoreTrunkFiles(repo: Repository, fork: string): Promise<string[]> {
  const [working, reference] = [await workingSnapshot(repo), treeSnapshot(repo, fork)];
  const moved = await linesBeyond(working, reference);
  if (moved.length > 0) await writeFragment(repo, working, reference, moved);
  await restoreHistory(repo, working, reference, moved);
  return [
    ...(moved.length > 0
      ? [`moved ${plural(moved.length, 'line')} from ${HISTORY_FILE} to a fragment`]
      : []),
    ...((await restoreHandoff(repo, working, reference))
      ? [`restored the trunk's ${HANDOFF_FILE}`]
      : []),
  ];
}

/** Does in the working tree what the hooks would have done, and says what that was. The caller holds the write lock. */
export async function syncWorkingTree(
  repo: Repository,
  journal: Journal,
  since: string | undefined,
): Promise<string[]> {
  const { trunk } = journal.options;
  if (trunk && (await isOffTrunk(repo, trunk))) {
    const fork = await forkPoint(repo, trunk);
    repo.listener.note(
      `${trunk} is not checked out, so ${HANDOFF_FILE} is not rendered and no fragment is folded`,
    );
    return [
      ...(await restoreTrunkFiles(repo, fork)),
      ...(await logSince(repo, since ?? fork, journal)),
    ];
  }
  const working = await workingSnapshot(repo);
  if (journal.exists) refuseHandWritten(await working.read(HANDOFF_FILE));
  const rendered = await refreshIfPossible(repo);
  const folded = await foldFragments(repo, working);
  return [
    ...(rendered ? [`rendered ${HANDOFF_FILE}`] : []),
    ...(folded > 0 ? [`folded ${plural(folded, 'fragment')} into ${HISTORY_FILE}`] : []),
    ...(repo.inGit ? await logSince(repo, since ?? (await adoptionCommit(repo)), journal) : []),
  ];
}

/** This clone may have no hooks to catch a secret in what is about to be committed. */
export async function refuseUncommittedSecrets(repo: Repository, journal: Journal): Promise<void> {
  const paths = await uncommittedFiles(repo, OWN_PATHS);
  const secrets = (
    await newSecrets(
      [await editsOf([treeSnapshot(repo, 'HEAD')], await workingSnapshot(repo), paths)],
      journal.options.allowSecrets,
    )
  ).flat();
  if (secrets.length > 0) throw new Refusal('nothing was synced', secrets);
}

/** Commits just `.handoff/` and HANDOFF.md, whatever else is staged. Returns whether there was anything to commit. */
export async function commitOwnFiles(repo: Repository): Promise<boolean> {
  const changedPaths = async (): Promise<string[]> => {
    const files = await uncommittedFiles(repo, OWN_PATHS);
    return OWN_PATHS.filter((own) => files.some((path) => path.startsWith(own)));
  };
  await stageEverythingUnder(repo, OWN_PATHS);
  const paths = await changedPaths();
  if (paths.length > 0)
    await repo.git([
      'commit',
      '--quiet',
      '--message',
      'chore(handoff): sync generated files',
      '--',
      ...paths,
    ]);
  return paths.length > 0;
}

import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import {
  ARCHIVE_FOLDER,
  CONFIG_FILE,
  HANDOFF_FILE,
  HANDOFF_FOLDER,
  RC_FILES,
} from '../core/layout.js';
import { filesUnder, type Snapshot } from '../core/snapshot.js';
import { textOf } from '../core/text.js';
import { isBranchName, isRecord } from '../journal/config.js';
import { jsonValueOf } from '../journal/parse.js';
import { trackedFiles } from '../repo/git-index.js';
import { tipsOf } from '../repo/refs.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { FRAGMENTS_GUIDE } from '../render/guides.js';
import { refuseLinks } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { copyName } from '../repo/saved-copies.js';
import { isIgnored, workingSnapshot } from '../repo/working-tree.js';
import { isHandWritten, refuseHandWritten, rescueEdits } from '../handoff-file/write.js';
import { FRAGMENTS_README } from '../history-log/write.js';
import { jsonFile, renderWith, starterFiles } from '../recording/starter-files.js';
import { ensureFile, type Step } from './steps.js';

export interface JournalChoices {
  adopt?: boolean | undefined;
  trunk?: string | undefined;
  localOnly: boolean;
}

/** The config with the trunk set. Without a journal that is the rc file, since a config.json would start one. */
async function withTrunk(
  working: Snapshot,
  planned: ReadonlyMap<string, Buffer>,
  hasJournal: boolean,
  trunk: string,
): Promise<[string, Buffer][]> {
  const path = hasJournal ? CONFIG_FILE : RC_FILES[0];
  const config = jsonValueOf(textOf(planned.get(path) ?? (await working.read(path))) || '{}');
  if (!isRecord(config))
    throw new Refusal(`${path}:1: not a JSON object; mend it, then install again`);
  const options = hasJournal ? config.hooks : config;
  if (isRecord(options) && options.trunk === trunk) return [];
  return [
    [
      path,
      jsonFile(
        hasJournal
          ? { ...config, hooks: { ...(isRecord(options) && options), trunk } }
          : { ...config, trunk },
      ),
    ],
  ];
}

/** The files of the work tree that `install` writes, apart from attributes and hooks. */
export async function planJournalFiles(
  repo: Repository,
  { adopt, trunk, localOnly }: JournalChoices,
): Promise<{ steps: Step[]; startsJournal: boolean; trunk: string | undefined }> {
  const working = await workingSnapshot(repo);
  const journal = await readCondensedJournal(repo, working);
  const handoff = await working.read(HANDOFF_FILE);
  const startsJournal = !journal.exists && (await filesUnder(working, HANDOFF_FOLDER)).length === 0;
  const hasJournal = startsJournal || journal.exists;
  const files = startsJournal ? await starterFiles(working) : new Map<string, Buffer>();
  if (hasJournal && !adopt) refuseHandWritten(handoff);
  if (hasJournal && handoff && isHandWritten(handoff)) {
    const adopted = `${ARCHIVE_FOLDER}/${copyName('HANDOFF', handoff, '.md')}`;
    if ((await isIgnored(repo, adopted)) && !(await isIgnored(repo, HANDOFF_FILE))) {
      throw new Refusal(
        `git ignores ${ARCHIVE_FOLDER}/, so the text of ${HANDOFF_FILE} would leave the repository; add the line "!/${ARCHIVE_FOLDER}/" to .gitignore`,
      );
    }
    files.set(adopted, handoff);
  }
  if (trunk !== undefined) {
    // On a trunk that does not exist, HANDOFF.md would silently never be rendered again.
    if (
      !isBranchName(trunk) ||
      ((await isOffTrunk(repo, trunk)) && (await tipsOf(repo, trunk)).length === 0)
    ) {
      throw new Refusal(
        `there is no branch "${trunk}" here; give --trunk the plain name of the branch that pull requests merge into`,
      );
    }
    for (const [path, bytes] of await withTrunk(working, files, hasJournal, trunk))
      files.set(path, bytes);
    if (!(await working.read(FRAGMENTS_README)))
      files.set(FRAGMENTS_README, Buffer.from(FRAGMENTS_GUIDE));
  }
  const render = files.size > 0 ? await renderWith(repo, working, files) : undefined;
  if (render) files.set(HANDOFF_FILE, Buffer.from(render));

  for (const path of files.keys()) refuseLinks(repo.root, path);
  const tracked = localOnly && files.size > 0 ? await trackedFiles(repo, [...files.keys()]) : [];
  if (tracked.length > 0)
    throw new Refusal(
      `this would change ${tracked.join(' and ')}, and a --local install changes no tracked file`,
    );
  const rescue: Step = {
    topic: HANDOFF_FILE,
    apply: () => rescueEdits(repo, handoff).then(() => () => undefined),
  };
  const steps = [
    ...(render ? [rescue] : []),
    ...[...files].flatMap(([path, bytes]) => ensureFile(path, join(repo.root, path), bytes)),
  ];
  return { steps, startsJournal, trunk: trunk ?? journal.options.trunk };
}

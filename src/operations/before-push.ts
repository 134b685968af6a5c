import { checkRange, type CommitRange } from '../checks/commit-range.js';
import { errorMessage } from '../core/errors.js';
import type { Verdict } from '../core/findings.js';
import { hasHandoffFolder, ignoreUnreadable } from '../core/snapshot.js';
import { branchOfRef, commitOf } from '../repo/refs.js';
import { remotesFor } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { uncommittedEventFiles } from '../repo/working-tree.js';
import { worthMentioning } from '../store/warnings.js';

/** One ref that a push sets. An id is undefined for a side that has no such ref. */
export interface RefUpdate {
  ref: string;
  localId: string | undefined;
  remoteId: string | undefined;
}

export interface PushRequest {
  /** A remote's name, or a URL. */
  destination: string;
  url: string;
  updates: RefUpdate[];
}

export interface PushDecision {
  verdicts: (Verdict & { ref: string })[];
  /** Branches whose commits on the remote were never fetched. */
  unfetched: string[];
  uncommittedEvents: string[];
}

async function hasJournal(repo: Repository, revision: string): Promise<boolean> {
  return (await hasHandoffFolder(treeSnapshot(repo, revision)).catch(ignoreUnreadable)) ?? false;
}

/** This only serves a remark, so a damaged index must not stop the push. */
async function eventsLeftBehind(repo: Repository): Promise<string[]> {
  try {
    const paths = await uncommittedEventFiles(repo);
    return paths.length > 0 && (await hasJournal(repo, 'HEAD')) ? paths : [];
  } catch (error) {
    repo.listener.note(errorMessage(error));
    return [];
  }
}

function rangeOf(
  remotes: readonly string[],
  branch: string | undefined,
  tip: string,
  remoteTip: string | undefined,
): CommitRange {
  const published = remotes.map((remote) => `--remotes=${remote}/*`);
  if (remoteTip) published.push(remoteTip);
  const otherBranches = remotes.flatMap((remote) => [
    `--exclude=${remote}/${branch}`,
    `--exclude=${remote}/HEAD`,
    `--remotes=${remote}/*`,
  ]);
  const replaces = branch && remoteTip ? { commit: remoteTip, otherBranches } : undefined;
  return { tip, published, replaces, isPush: true };
}

/** The work of pre-push: checks the pushed commits, and writes nothing. */
export async function beforePush(
  repo: Repository,
  { destination, url, updates }: PushRequest,
): Promise<PushDecision> {
  const leftBehind = eventsLeftBehind(repo);
  const remotes = await remotesFor(repo, destination, url);
  const verdicts: PushDecision['verdicts'] = [];
  const unfetched: string[] = [];
  const checked = new Set<string>();
  for (const { ref, localId, remoteId } of updates) {
    // A deletion, a tag of a blob and a remote tip that was never fetched all give no commit.
    const [tip, remoteTip] = await Promise.all(
      [localId, remoteId].map(async (id) => id && commitOf(repo, id)),
    );
    if (!tip) continue;
    const branch = branchOfRef(ref);
    const isUnfetched = remoteId !== undefined && !remoteTip;
    if (branch && isUnfetched && (await hasJournal(repo, tip))) unfetched.push(branch);
    if (checked.has(`${tip} ${remoteTip}`)) continue;
    checked.add(`${tip} ${remoteTip}`);
    const { errors, warnings } = await checkRange(repo, rangeOf(remotes, branch, tip, remoteTip));
    verdicts.push({ ref, errors, warnings: worthMentioning(repo, warnings) });
  }
  return { verdicts, unfetched, uncommittedEvents: await leftBehind };
}

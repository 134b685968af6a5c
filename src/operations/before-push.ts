import { findCodeOnly } from '../checks/code-only.js';
import { checkRange, type CommitRange } from '../checks/commit-range.js';
import {
  type Destination,
  destinationOf,
  forgivingUpstream,
  isUntracked,
  secretsForNewPlace,
} from '../checks/destination.js';
import { inChunks, mapInChunks } from '../core/collections.js';
import { errorMessage } from '../core/errors.js';
import type { Verdict } from '../core/findings.js';
import { hasHandoffFolder, ignoreUnreadable } from '../core/snapshot.js';
import { branchOfRef, commitOf } from '../repo/refs.js';
import { branchesOf } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { filesLeftBehind } from '../repo/left-behind.js';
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
  /** Events, history and snapshots that no commit has. */
  uncommitted: string[];
}

async function hasJournal(repo: Repository, revision: string): Promise<boolean> {
  return (await hasHandoffFolder(treeSnapshot(repo, revision)).catch(ignoreUnreadable)) ?? false;
}

/** This only serves a remark, so a damaged index must not stop the push. */
async function eventsLeftBehind(repo: Repository): Promise<string[]> {
  try {
    const paths = await filesLeftBehind(repo);
    return paths.length > 0 && (await hasJournal(repo, 'HEAD')) ? paths : [];
  } catch (error) {
    repo.listener.note(errorMessage(error));
    return [];
  }
}

/** A deletion, a tag of a blob and a remote tip that was never fetched all give no commit. */
interface PushedRef extends RefUpdate {
  tip: string;
  remoteTip: string | undefined;
}

/** A command line on Windows holds about 750 ids. */
const REFS_AT_ONCE = 500;

async function pushedRefs(repo: Repository, updates: readonly RefUpdate[]): Promise<PushedRef[]> {
  const resolved = await mapInChunks(updates, REFS_AT_ONCE, async (update) => {
    const [tip, remoteTip] = await Promise.all(
      [update.localId, update.remoteId].map(async (id) => id && commitOf(repo, id)),
    );
    return tip ? [{ ...update, tip, remoteTip }] : [];
  });
  return resolved.flat();
}

function publishedOn(repo: Repository, remotes: readonly string[]): string[] {
  return remotes.flatMap((remote) => branchesOf(repo, remote));
}

/** The first is always checked, which also gives the warnings that the others would repeat. To a new place, all are. */
async function worthChecking(
  repo: Repository,
  destination: Destination,
  refs: readonly PushedRef[],
): Promise<PushedRef[]> {
  const distinct = [...new Map(refs.map((ref) => [`${ref.tip} ${ref.remoteTip}`, ref])).values()];
  const [first, second] = distinct;
  if (!first || !second || (await isUntracked(repo, destination, first))) return distinct;
  const kept = [first];
  for (const some of inChunks(distinct.slice(1), REFS_AT_ONCE)) {
    const isCodeOnly = await findCodeOnly(
      repo,
      some.map(({ tip }) => tip),
      publishedOn(repo, destination.remotes),
    );
    kept.push(...some.filter(({ tip, remoteTip }) => !isCodeOnly(tip, remoteTip)));
  }
  return kept;
}

function rangeOf(
  repo: Repository,
  remotes: readonly string[],
  { ref, tip, remoteTip }: PushedRef,
): CommitRange {
  const branch = branchOfRef(ref);
  const published = publishedOn(repo, remotes);
  if (remoteTip) published.push(remoteTip);
  const otherBranches = remotes.flatMap((remote) => [
    `--exclude=${remote}/${branch}`,
    `--exclude=${remote}/HEAD`,
    ...branchesOf(repo, remote),
  ]);
  const replaces = branch && remoteTip ? { commit: remoteTip, otherBranches } : undefined;
  return { tip, published, replaces, isPush: true };
}

async function verdictOn(
  repo: Repository,
  destination: Destination,
  pushed: PushedRef,
): Promise<Verdict> {
  const range = rangeOf(repo, destination.remotes, pushed);
  const [ofRange, atTip] = await Promise.all([
    checkRange(repo, range),
    secretsForNewPlace(repo, destination, pushed),
  ]);
  const { errors, warnings } = await forgivingUpstream(repo, destination, ofRange, (fetched) =>
    checkRange(repo, { ...range, published: [...range.published, ...fetched] }),
  );
  const isRefusedAlready = errors.some(({ rule }) => rule === 'secret');
  return { errors: isRefusedAlready ? errors : [...errors, ...atTip], warnings };
}

/** The work of pre-push: checks the pushed commits, and writes nothing. */
export async function beforePush(
  repo: Repository,
  { destination: name, url, updates }: PushRequest,
): Promise<PushDecision> {
  const leftBehind = eventsLeftBehind(repo);
  const destination = await destinationOf(repo, name, url);
  const refs = await pushedRefs(repo, updates);
  const unfetched: string[] = [];
  for (const { ref, tip, remoteId, remoteTip } of refs) {
    const branch = branchOfRef(ref);
    const isUnfetched = remoteId !== undefined && !remoteTip;
    if (branch && isUnfetched && (await hasJournal(repo, tip))) unfetched.push(branch);
  }
  const verdicts: PushDecision['verdicts'] = [];
  for (const pushed of await worthChecking(repo, destination, refs)) {
    const { errors, warnings } = await verdictOn(repo, destination, pushed);
    verdicts.push({ ref: pushed.ref, errors, warnings: worthMentioning(repo, warnings) });
  }
  return { verdicts, unfetched, uncommitted: await leftBehind };
}

// Where a push goes changes what it means. A fork may take its upstream's faults, and a mirror has seen no secret yet.
import { subtract } from '../core/collections.js';
import { type Finding, introduced, type Verdict } from '../core/findings.js';
import { branchOfRef, commitOf, defaultBranches } from '../repo/refs.js';
import { fetchedBranchesOf, isFetchedFrom, remoteNames, remotesFor } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { readScannedJournal } from './faults.js';

export interface Destination {
  /** The remotes whose branches count as published. */
  remotes: string[];
  /** Whether their remote-tracking branches tell what is at the URL. Git is asked once, if at all. */
  isFetchedFrom(): Promise<boolean>;
}

/** `name` is a remote's, or the URL again. */
export async function destinationOf(
  repo: Repository,
  name: string,
  url: string,
): Promise<Destination> {
  const remotes = await remotesFor(repo, name, url);
  let answer: Promise<boolean> | undefined;
  return {
    remotes,
    isFetchedFrom() {
      answer ??= isFetchedFrom(repo, remotes, url);
      return answer;
    },
  };
}

interface Pushed {
  ref: string;
  tip: string;
  remoteId: string | undefined;
  remoteTip: string | undefined;
}

/** A removed record is placed where it stood in the base, which differs from one judgement to the next. */
function faultOf({ rule, subject, message }: Finding): string {
  return `${rule} ${subject ?? message}`;
}

/** The project that a fork follows: the remote called `upstream` or, without one, the one that was cloned. */
function upstreamAmong(remotes: readonly string[]): string {
  return remotes.includes('upstream') ? 'upstream' : 'origin';
}

/** Any other remote may be a contributor's, so from that only a stale render is let through. */
function isForgivable({ rule }: Finding, isFromUpstream: boolean): boolean {
  return isFromUpstream ? rule !== 'secret' : rule === 'stale';
}

/**
 * A fault that was fetched from the upstream only warns, as mending it would make the fork part from that.
 * `checkBeyond` judges the push again, as if the commits that it is given were published.
 */
export async function forgivingUpstream(
  repo: Repository,
  { remotes }: Destination,
  verdict: Verdict,
  checkBeyond: (published: string[]) => Promise<Verdict>,
): Promise<Verdict> {
  if (verdict.errors.length === 0) return verdict;
  let { errors, warnings } = verdict;
  const names = await remoteNames(repo);
  for (const remote of subtract(names, remotes)) {
    const isUpstream = remote === upstreamAmong(names);
    const forgivable = errors.filter((finding) => isForgivable(finding, isUpstream));
    if (forgivable.length === 0) continue;
    const own = await checkBeyond(await fetchedBranchesOf(repo, remote));
    const inherited = subtract(forgivable, own.errors, faultOf);
    errors = errors.filter((finding) => !inherited.includes(finding));
    warnings = [...inherited, ...warnings];
  }
  return { errors, warnings };
}

/** The remote-tracking branches are of another repository: a URL that no remote fetches from, or one that has changed since. */
export async function isUntracked(
  repo: Repository,
  destination: Destination,
  { ref, remoteId }: Pushed,
): Promise<boolean> {
  const { remotes } = destination;
  const branch = branchOfRef(ref);
  const trackingRefs = branch ? remotes.map((remote) => `refs/remotes/${remote}/${branch}`) : [];
  const tracked = await Promise.all(trackingRefs.map((name) => commitOf(repo, name)));
  // The usual push, to the very commit that is tracked, is settled without starting git again.
  if (remotes.length === 1 && remoteId !== undefined && tracked[0] === remoteId) return false;
  // Other branches are deleted all the time, but without its default branch this is another repository.
  const hasVanished = branch && remoteId === undefined && tracked.some(Boolean);
  if (hasVanished && (await defaultBranches(repo, undefined)).includes(branch)) return true;
  return !(await destination.isFetchedFrom());
}

async function secretsAt(repo: Repository, commit: string): Promise<Finding[]> {
  const { findings } = await readScannedJournal(repo, treeSnapshot(repo, commit));
  return findings.filter(({ rule }) => rule === 'secret');
}

/** The secrets at the tip that would reach a place where they may not be yet, although no commit is new to our remotes. */
export async function secretsForNewPlace(
  repo: Repository,
  destination: Destination,
  pushed: Pushed,
): Promise<Finding[]> {
  if (destination.remotes.length === 0 || !(await isUntracked(repo, destination, pushed)))
    return [];
  const secrets = await secretsAt(repo, pushed.tip);
  if (secrets.length === 0 || !pushed.remoteTip) return secrets;
  return [...introduced(secrets, await secretsAt(repo, pushed.remoteTip))];
}

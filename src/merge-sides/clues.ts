// Git tells a driver nothing about the commits that it is merging, and the working tree lacks the other side's events.
// Each operation leaves its own clue; they are tried from the cheapest and surest to a search of the history.
import { HANDOFF_FILE } from '../core/layout.js';
import { commitsWithContent } from '../repo/commits.js';
import { autostashes } from '../repo/head.js';
import { commitOf, listRefs, listStashes } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import type { DriverCall } from './driver-call.js';
import { type Matches, SideMatcher } from './side-matcher.js';

interface Search {
  repo: Repository;
  call: DriverCall;
  matcher: SideMatcher;
}

/** Tries each revision that names a commit, and gathers what matches. */
async function tryEach(
  repo: Repository,
  revisions: readonly (string | undefined)[],
  match: (commit: string) => Promise<Matches>,
): Promise<Matches> {
  const named = revisions.filter((revision): revision is string => Boolean(revision));
  const commits = await Promise.all(named.map((revision) => commitOf(repo, revision)));
  const matches: Matches = [];
  for (const commit of new Set(commits)) {
    if (commit) matches.push(...(await match(commit)));
  }
  return matches;
}

function fromAutostash({ repo, matcher }: Search): Promise<Matches> {
  return tryEach(repo, autostashes(repo), (stash) => matcher.asStash(stash));
}

/** A merge names each of the other commits in a variable. */
function fromMergeVariables({ repo, matcher }: Search): Promise<Matches> {
  const heads = Object.keys(repo.env).map((name) => /^GITHEAD_([0-9a-f]+)$/i.exec(name)?.[1]);
  return tryEach(repo, heads, (theirs) => matcher.asMerge('HEAD', theirs));
}

/** The step under way is the last one done: `pick <commit>`, `fixup -C <commit>` or `merge -C <commit> <label>`. */
function fromRebaseStep({ repo, matcher }: Search): Promise<Matches> {
  const [command, first, second, third] =
    repo.state('rebase-merge/done').at(-1)?.split(/\s+/) ?? [];
  const hasOption = first === '-c' || first === '-C';
  if (command === 'merge' || command === 'm') {
    const label = hasOption ? third : first;
    return tryEach(repo, [`refs/rewritten/${label}`, label], (theirs) =>
      matcher.asMerge('HEAD', theirs),
    );
  }
  return tryEach(repo, [hasOption ? second : first], (commit) => matcher.asPick(commit, 'HEAD'));
}

/** `rebase --apply`, and a pick or revert of several commits. */
function fromSequence({ repo, matcher }: Search): Promise<Matches> {
  const applying = repo.hasState('rebase-apply') ? 'REBASE_HEAD' : undefined;
  const picking = repo.state('sequencer/todo')[0]?.split(' ')[1];
  return tryEach(repo, [applying, picking], (commit) => matcher.asPick(commit));
}

/** From git 2.44 on: `462fd28 (subject)` or `parent of 462fd28 (subject)` for a pick, and the two revisions for merge-tree. */
async function fromLabels({ repo, call, matcher }: Search): Promise<Matches> {
  const { base, ours, theirs } = call.labels;
  const picked = /^(?:parent of )?([0-9a-f]{4,})(?: \(|\.\.\. )/.exec(theirs)?.[1];
  if (picked) return tryEach(repo, [picked], (commit) => matcher.asPick(commit));
  const namedBase = base ? await commitOf(repo, base) : undefined;
  return tryEach(repo, [theirs], (other) =>
    tryEach(repo, [ours], (mine) => matcher.asMerge(mine, other, namedBase)),
  );
}

async function fromStashList({ repo, matcher }: Search): Promise<Matches> {
  return tryEach(repo, await listStashes(repo), (commit) => matcher.asStash(commit));
}

/** A single pick or revert, `am -3` and merge-tree leave no clue before git 2.44. */
async function fromHistory({ repo, call, matcher }: Search): Promise<Matches> {
  const touchingTheirs = await commitsWithContent(repo, HANDOFF_FILE, call.contents.theirs);
  const picks = await tryEach(repo, touchingTheirs, (commit) => matcher.asPick(commit));
  if (picks.length > 0) return picks;

  const touchingOurs = await commitsWithContent(repo, HANDOFF_FILE, call.contents.ours);
  // A branch may have moved on without a new render, so the tips count as well.
  const tips = (await listRefs(repo)).map(({ commit }) => commit);
  const ourCommits = await matcher.commitsHolding([...touchingOurs, ...tips], 'ours');
  const theirCommits = await matcher.commitsHolding([...touchingTheirs, ...tips], 'theirs');
  return tryEach(repo, theirCommits, (theirs) =>
    tryEach(repo, ourCommits, (ours) => matcher.asMerge(ours, theirs)),
  );
}

const CLUES = [
  fromAutostash,
  fromMergeVariables,
  fromRebaseStep,
  fromSequence,
  fromLabels,
  fromStashList,
  fromHistory,
];

/** Every match of the first clue that has any. The caller may trust them only if they agree. */
export async function findSides(repo: Repository, call: DriverCall): Promise<Matches> {
  const search = { repo, call, matcher: new SideMatcher(repo, call) };
  for (const clue of CLUES) {
    const matches = await clue(search);
    if (matches.length > 0) return matches;
  }
  return [];
}

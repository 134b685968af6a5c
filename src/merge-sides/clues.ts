// Git tells a driver nothing about the commits that it is merging, and the working tree lacks the other side's events.
// Each operation leaves its own clue; they are tried from the cheapest and surest to a search of the history.
import { HANDOFF_FILE } from '../core/layout.js';
import { readCommits } from '../repo/commits.js';
import { autostashes, commitOf } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import type { DriverCall } from '../drivers/call.js';
import { type Matches, SideMatcher } from './side-matcher.js';

interface Scene {
  repo: Repository;
  call: DriverCall;
  matcher: SideMatcher;
}

/** Reads each revision that names a commit, and gathers what fits. */
async function each(
  repo: Repository,
  revisions: readonly (string | undefined)[],
  read: (commit: string) => Promise<Matches>,
): Promise<Matches> {
  const commits = await Promise.all(
    revisions.map(async (revision) => (revision ? commitOf(repo, revision) : undefined)),
  );
  const matches: Matches = [];
  for (const commit of new Set(commits)) if (commit) matches.push(...(await read(commit)));
  return matches;
}

function autostash({ repo, matcher }: Scene): Promise<Matches> {
  return each(repo, autostashes(repo), (stash) => matcher.asStash(stash));
}

function merge({ repo, matcher }: Scene): Promise<Matches> {
  const heads = Object.keys(process.env).flatMap(
    (name) => /^GITHEAD_([0-9a-f]+)$/i.exec(name)?.[1] ?? [],
  );
  return each(repo, heads, (theirs) => matcher.asMerge('HEAD', theirs));
}

/** The step under way is the last one done: `pick <commit>`, `fixup -C <commit>` or `merge -C <commit> <label>`. */
function rebase({ repo, matcher }: Scene): Promise<Matches> {
  const [command, ...words] = repo.state('rebase-merge/done').at(-1)?.split(/\s+/) ?? [];
  const hasOption = /^-[cC]$/.test(words[0] ?? '');
  if (command !== 'merge' && command !== 'm')
    return each(repo, [words[hasOption ? 1 : 0]], (commit) => matcher.asPick(commit, 'HEAD'));
  const label = words[hasOption ? 2 : 0];
  return each(repo, [`refs/rewritten/${label}`, label], (theirs) =>
    matcher.asMerge('HEAD', theirs),
  );
}

function pickOfSeveral({ repo, matcher }: Scene): Promise<Matches> {
  const named = [
    repo.hasState('rebase-apply') ? 'REBASE_HEAD' : undefined,
    repo.state('sequencer/todo')[0]?.split(' ')[1],
  ];
  return each(repo, named, (commit) => matcher.asPick(commit));
}

/** From git 2.44 on: `462fd28 (subject)` or `parent of 462fd28 (subject)` for a pick, and the two revisions for merge-tree. */
async function labels({
  repo,
  call: {
    labels: { base, ours, theirs },
  },
  matcher,
}: Scene): Promise<Matches> {
  const picked = /^(?:parent of )?([0-9a-f]{4,})(?: \(|\.\.\. )/.exec(theirs)?.[1];
  if (picked) return each(repo, [picked], (commit) => matcher.asPick(commit));
  const namedBase = base ? await commitOf(repo, base) : undefined;
  return each(repo, [theirs], (other) =>
    each(repo, [ours], (mine) => matcher.asMerge(mine, other, namedBase)),
  );
}

async function stash({ repo, matcher }: Scene): Promise<Matches> {
  if (!(await commitOf(repo, 'refs/stash'))) return [];
  const stashes = (await repo.git(['rev-list', '--walk-reflogs', 'refs/stash', '--'])).split('\n');
  return each(repo, stashes, (commit) => matcher.asStash(commit));
}

/** The commits, reachable from anything, that brought in or replaced one side's HANDOFF.md. */
async function commitsTouching({ repo, call }: Scene, side: 'ours' | 'theirs'): Promise<string[]> {
  const blob = await repo.git(['hash-object', '--no-filters', '--stdin'], {
    input: call.contents[side],
  });
  const tips = [
    '--all',
    '--reflog',
    ...repo.state('FETCH_HEAD').map((line) => line.split('\t')[0] ?? ''),
  ];
  return (
    await readCommits(
      repo,
      [
        '--ignore-missing',
        '--full-history',
        '--diff-merges=separate',
        '--raw',
        `--find-object=${blob}`,
      ],
      tips,
      [HANDOFF_FILE],
    )
  ).map(({ oid }) => oid);
}

/** A single pick or revert, `am -3` and merge-tree leave no clue before git 2.44. */
async function search(scene: Scene): Promise<Matches> {
  const { repo, matcher } = scene;
  const theirCommits = await commitsTouching(scene, 'theirs');
  const picks = await each(repo, theirCommits, (commit) => matcher.asPick(commit));
  if (picks.length > 0) return picks;
  // A branch may have moved on without a new render, so the tips count as well.
  const tips = (
    await repo.git(['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes'])
  ).split('\n');
  const holding = async (commits: string[], side: 'ours' | 'theirs'): Promise<string[]> => {
    const distinct = [...new Set([...commits, ...tips])];
    const held = await Promise.all(distinct.map((commit) => matcher.heldBy(commit, side)));
    return distinct.filter((_, index) => held[index]);
  };
  const ourCommits = await holding(await commitsTouching(scene, 'ours'), 'ours');
  return each(repo, await holding(theirCommits, 'theirs'), (theirs) =>
    each(repo, ourCommits, (ours) => matcher.asMerge(ours, theirs)),
  );
}

/** Every reading of the first clue that fits. The caller may trust them only if they agree. */
export async function findSides(repo: Repository, call: DriverCall): Promise<Matches> {
  const scene = { repo, call, matcher: new SideMatcher(repo, call) };
  for (const clue of [autostash, merge, rebase, pickOfSeveral, labels, stash, search]) {
    const matches = await clue(scene);
    if (matches.length > 0) return matches;
  }
  return [];
}

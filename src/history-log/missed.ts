// Which transitions of commits that are made already have never had a line. Today's history alone would show too many.
import { groupBy } from '../core/collections.js';
import { FRAGMENTS_FOLDER, HISTORY_FILE } from '../core/layout.js';
import { linesAddedBetween } from '../history/growth.js';
import { sortByTime } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import type { Transition } from '../history/transition.js';
import { readCommitsInSight } from '../repo/cut-off.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot } from '../repo/tree.js';
import { type Coverage, coverageOf, type Evidence } from './coverage.js';
import type { Occurrence } from './occurrences.js';
import { withoutUnseenMoves } from './unseen-moves.js';

/** For `git log`: the commits that may remove published lines. */
const REVERTS_AND_REWRITES = [
  '--regexp-ignore-case',
  '--grep=This reverts commit',
  '--grep=Handoff-Rewrite:',
];

/**
 * A squash shows its branch's steps again, and in another shape: two plan steps as one, or a change under its last
 * name. If the branch is merged too, its commits take the lines. So a commit that brought lines is also judged alone.
 */
async function loggedAtTheTime(
  repo: Repository,
  ofCommit: readonly Occurrence[],
): Promise<Transition[]> {
  const { parent, commit } = ofCommit[0] as Occurrence;
  const before = pastSnapshot(repo, parent);
  const after = pastSnapshot(repo, commit?.oid);
  if ((await linesAddedBetween(before, after)).length === 0) return [];
  const lines = allLines(await readLog(after));
  const { unlogged } = await coverageOf(repo, ofCommit, { lines, before, after });
  return ofCommit.map(({ transition }) => transition).filter((each) => !unlogged.includes(each));
}

/** The lines that were removed on purpose, after the commit `start`. They must not come back. */
async function linesRemovedSince(repo: Repository, start: string | undefined): Promise<string[][]> {
  const revisions = start ? ['HEAD', `^${start}`] : ['HEAD'];
  const commits = await readCommitsInSight(repo, REVERTS_AND_REWRITES, revisions, [
    HISTORY_FILE,
    FRAGMENTS_FOLDER,
  ]);
  const removed: string[][] = [];
  for (const { oid, parents } of commits)
    removed.push(await linesAddedBetween(pastSnapshot(repo, oid), pastSnapshot(repo, parents[0])));
  return removed.filter((lines) => lines.length > 0);
}

/** Like `coverageOf`, for `sync` and the hooks that run after the fact. */
export async function missedAmong(
  repo: Repository,
  occurrences: readonly Occurrence[],
  evidence: Evidence,
): Promise<Coverage> {
  const coverage = await coverageOf(repo, occurrences, evidence);
  const missed = new Set(coverage.unlogged);
  const isMissed = ({ transition }: Occurrence): boolean => missed.has(transition);
  const committed = occurrences.filter(({ commit }) => commit);
  for (const ofCommit of groupBy(committed, ({ commit }) => commit).values()) {
    const logged = ofCommit.some(isMissed) ? await loggedAtTheTime(repo, ofCommit) : [];
    for (const transition of logged) missed.delete(transition);
  }

  const stillMissed = committed.filter(isMissed);
  const removed =
    stillMissed.length > 0 ? await linesRemovedSince(repo, stillMissed[0]?.parent) : [];
  if (removed.length > 0) {
    const lines = sortByTime([evidence.lines, ...removed], String);
    const unlogged = new Set(
      (await coverageOf(repo, occurrences, { ...evidence, lines })).unlogged,
    );
    for (const { transition } of stillMissed)
      if (!unlogged.has(transition)) missed.delete(transition);
  }
  return { ...coverage, unlogged: await withoutUnseenMoves(repo, occurrences, [...missed]) };
}

// A clone may be cut off between the two commits of a move (see split-moves.ts). The second one then looks like a
// proposal, and only the lines of its ticks hint at more. No line can be taken back, so it is left to a whole clone.
import { CHANGES_FOLDER } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { changeNames } from '../history/change-folders.js';
import { parseLine, withoutEscapes } from '../history/line.js';
import { allLines, readLog } from '../history/log.js';
import { pathIn } from '../history/packages.js';
import { changeOf, outcomeOf, type Transition } from '../history/transition.js';
import { cutOffCommits } from '../repo/cut-off.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot } from '../repo/tree.js';
import type { Occurrence } from './occurrences.js';
import { lastStepIn } from './split-moves.js';

const CHANGE_NAME = /\(change "([^"]+)"\)/;

/** The name of a change that `before` no longer has, under which its history has a line for one of the ticks. */
async function goneChangeWith(
  transitions: readonly Transition[],
  before: Snapshot,
  packageFolder: string,
): Promise<string | undefined> {
  const ticks = transitions.filter((each) => each.tag === 'openspec-apply-change');
  const known = await changeNames(before, packageFolder);
  for (const line of ticks.length > 0 ? allLines(await readLog(before)) : []) {
    const outcome = withoutEscapes(parseLine(line)?.outcome ?? '');
    const [, change] = CHANGE_NAME.exec(outcome) ?? [];
    if (!change || known.has(change)) continue;
    if (ticks.some((tick) => outcomeOf({ ...tick, change }) === outcome)) return change;
  }
  return undefined;
}

/** The `unlogged` transitions of the occurrences, less those of a new change that may be an old one renamed. Names those. */
export async function withoutUnseenMoves(
  repo: Repository,
  occurrences: readonly Occurrence[],
  unlogged: readonly Transition[],
): Promise<Transition[]> {
  if ((await cutOffCommits(repo)).size === 0) return [...unlogged];
  const left = new Set(unlogged);
  for (const { transition: proposal, parent, commit } of occurrences) {
    if (proposal.tag !== 'openspec-propose' || !left.has(proposal) || !parent) continue;
    const step = await lastStepIn(repo, parent, pathIn(proposal.package, CHANGES_FOLDER));
    if (step !== 'out of sight') continue;

    const together = occurrences
      .filter((each) => each.commit === commit)
      .map(({ transition }) => transition)
      .filter((each) => each.package === proposal.package && changeOf(each) === proposal.change);
    const formerName = await goneChangeWith(together, pastSnapshot(repo, parent), proposal.package);
    if (!formerName) continue;
    for (const transition of together) left.delete(transition);
    repo.listener.note(
      `change "${proposal.change}" is not logged: it may be "${formerName}" moved here, and this clone lacks the commits that tell. Run \`git handoff sync\` in a whole clone`,
    );
  }
  return [...left];
}

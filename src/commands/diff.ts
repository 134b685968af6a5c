import { Refusal } from '../core/errors.js';
import { isInvalid } from '../core/findings.js';
import { diffStates, type StateDiff } from '../journal/diff.js';
import { LISTS, reduceState, type State } from '../journal/state.js';
import { readJournal } from '../store/read-journal.js';
import { markdownDiff } from '../render/markdown-diff.js';
import { mergeBases } from '../repo/commits.js';
import { requireCommit } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { snapshotAt } from '../repo/working-tree.js';
import { warn } from '../terminal/findings.js';
import { describeDiff } from '../terminal/items.js';
import { print, printJson, write } from '../terminal/output.js';
import { defineCommand, JSON_FLAG } from './command.js';

/** As for `git diff`: `A...B` starts where the two parted, and a missing B is the working tree. */
async function endsOf(
  repo: Repository,
  first: string,
  second: string | undefined,
): Promise<[string, string | undefined]> {
  const [from, dots, to] = first.split(/(\.{2,3})/).map((part) => part || 'HEAD');
  if (!from || !to) return [first, second];
  if (second !== undefined) throw new Refusal('give diff either a range or two revisions');
  return [
    dots === '..'
      ? from
      : ((
          await mergeBases(repo, await requireCommit(repo, from), await requireCommit(repo, to))
        )[0] ?? from),
    to,
  ];
}

async function stateAt(repo: Repository, revision: string | undefined): Promise<State> {
  const journal = await readJournal(repo, await snapshotAt(repo, revision), { complete: true });
  await warn(journal.findings.filter(isInvalid));
  return reduceState(journal.entries);
}

function printDiff(diff: StateDiff): void {
  const lines = describeDiff(diff);
  print(lines.length > 0 ? lines : 'nothing opened or closed');
}

export default defineCommand({
  summary: 'Show what opened and closed between two revisions',
  operands: { usage: '<A> [<B>]', most: 2 },
  flags: { json: JSON_FLAG, markdown: { help: 'print Markdown, for a job summary or a comment' } },
  examples: ['diff HEAD~5', 'diff origin/main...HEAD --markdown'],
  async run({ repo, flags, operands: [first, second] }) {
    if (first === undefined)
      throw new Refusal('diff needs a revision, as in `git handoff diff HEAD~1`');
    if (flags.json && flags.markdown) throw new Refusal('give diff either --json or --markdown');
    const [from, to] = await endsOf(repo, first, second);
    const diff = diffStates(await stateAt(repo, from), await stateAt(repo, to), LISTS);
    if (flags.json) printJson(diff);
    else if (flags.markdown) write('stdout', markdownDiff(diff));
    else printDiff(diff);
  },
});

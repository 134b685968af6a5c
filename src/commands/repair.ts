import { verdictOf } from '../core/findings.js';
import { HANDOFF_FILE, HANDOFF_FOLDER } from '../core/layout.js';
import { listSome } from '../core/text.js';
import { repair, type RepairResult } from '../operations/repair.js';
import { printVerdict } from '../terminal/findings.js';
import { print } from '../terminal/output.js';
import { defineCommand } from './command.js';

function nextStep({ resolved, mended, otherConflicts }: RepairResult): string {
  if (mended.length > 0) return `next: git add ${HANDOFF_FOLDER} ${HANDOFF_FILE}, and commit`;
  if (resolved.length === 0) return 'nothing needed repair';
  const first = otherConflicts.length > 0 ? `resolve ${listSome(otherConflicts)}, then ` : '';
  return `next: ${first}commit, or continue the rebase or pick`;
}

export default defineCommand({
  summary:
    'Finish a merge that stopped on these files, and mend torn lines, duplicates and missing targets',
  flags: {},
  examples: ['repair'],
  async run({ repo }) {
    const result = await repair(repo);
    const { resolved, mended, undecided, findings } = result;
    print([...resolved.map((path) => `resolved and staged ${path}`), ...mended]);
    printVerdict(
      'stdout',
      verdictOf(findings, () => true),
    );
    if (undecided.length > 0)
      print(
        `a person must choose in ${listSome(undecided)}: keep one side, remove the markers, and run \`git handoff repair\` again`,
      );
    if (findings.length + undecided.length > 0) return 1;
    print(nextStep(result));
    return 0;
  },
});

import { type Diagnosis, doctor } from '../operations/doctor.js';
import { print, printJson } from '../terminal/output.js';
import { defineCommand } from './command.js';
import { JSON_FLAG } from './flags.js';

function printDiagnosis({ ok, version, fixed, problems, notes }: Diagnosis): void {
  print(fixed.map((topic) => `fixed: ${topic}`));
  print(problems.map((problem) => `problem: ${problem}`));
  print(notes.map((text) => `note: ${text}`));
  if (ok) print(`Every hook and merge driver was run, and answered as handoff-hooks ${version}.`);
}

export default defineCommand({
  summary: 'Check that every hook and driver would really run here; exit 1 if not',
  flags: { fix: { help: 'mend what can be mended' }, json: JSON_FLAG },
  examples: ['doctor', 'doctor --fix'],
  async run({ repo, flags }) {
    const diagnosis = await doctor(repo, { fix: flags.fix });
    if (flags.json) printJson(diagnosis);
    else printDiagnosis(diagnosis);
    return diagnosis.ok ? 0 : 1;
  },
});

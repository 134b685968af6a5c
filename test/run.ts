// Runs each test file in a process of its own, and fails unless every test that a file declares has passed or been skipped:
// uvu itself exits 0 when a suite never runs. Arguments narrow the files by name.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const folder = fileURLToPath(new URL('.', import.meta.url));
const filters = process.argv.slice(2);
const waiting = readdirSync(folder).filter(
  (name) =>
    name.endsWith('.test.ts') &&
    (filters.length === 0 || filters.some((text) => name.includes(text))),
);
const totals = { passed: 0, failed: 0, skipped: 0 };

async function runFile(name) {
  const { all, exitCode } = await execa(process.execPath, ['--import', 'tsx', folder + name], {
    all: true,
    reject: false,
    stdin: 'ignore',
    env: { NO_COLOR: '1' },
  });
  const count = (label) =>
    [...all.matchAll(new RegExp(`^\\s*${label}:\\s+(\\d+)$`, 'gm'))].reduce(
      (sum, match) => sum + Number(match[1]),
      0,
    );
  const [declared, passed, skips] = [
    count('Declared'),
    count('Passed'),
    all.match(/^Skipping: .*$/gm) ?? [],
  ];
  const missing = declared - passed - skips.length;
  const isSound = exitCode === 0 && declared > 0 && missing === 0;
  totals.passed += passed;
  totals.skipped += skips.length;
  if (!isSound) totals.failed += Math.max(missing, 1);
  console.log(
    isSound ? [`ok    ${name} (${passed})`, ...skips].join('\n      ') : `FAIL  ${name}\n${all}`,
  );
}

await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    while (waiting.length > 0) await runFile(waiting.shift());
  }),
);
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed === 0 && totals.passed > 0 ? 0 : 1;

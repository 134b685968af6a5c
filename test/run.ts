// Runs each test file in a process of its own. Arguments narrow the files by name.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const folder = fileURLToPath(new URL('.', import.meta.url));
const filters = process.argv.slice(2);
const isChosen = (name) => filters.length === 0 || filters.some((text) => name.includes(text));
const waiting = readdirSync(folder).filter((name) => name.endsWith('.test.ts') && isChosen(name));
const totals = { passed: 0, failed: 0, skipped: 0 };

/** uvu exits 0 when a suite never runs, so a file is sound only if all that it declared has passed or been skipped. */
async function runFile(name) {
  const { all, exitCode, stdio } = await execa(
    process.execPath,
    ['--import', 'tsx', folder + name],
    {
      all: true,
      reject: false,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      env: { NO_COLOR: '1', TALLY_DESCRIPTOR: '3' },
    },
  );
  const { declared = 0, passed = 0, skipped = [] } = JSON.parse(stdio[3] || '{}');
  const missing = declared - passed - skipped.length;
  totals.passed += passed;
  totals.skipped += skipped.length;
  if (exitCode === 0 && declared > 0 && missing === 0) {
    console.log(`ok    ${name} (${passed})`);
    for (const reason of skipped) console.log(`      skipped: ${reason}`);
  } else {
    totals.failed += Math.max(missing, 1);
    console.log(`FAIL  ${name}\n${all}`);
  }
}

async function work() {
  while (waiting.length > 0) await runFile(waiting.shift());
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.log(`${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
process.exitCode = totals.failed === 0 && totals.passed > 0 ? 0 : 1;

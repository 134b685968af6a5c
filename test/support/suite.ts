import { writeSync } from 'node:fs';
import { execaSync } from 'execa';
import { suite } from 'uvu';
import { Sandbox, TOOLS_PATH } from './sandbox.ts';

export function hasProgram(name) {
  return !execaSync('sh', ['-c', 'command -v "$0"', name], {
    reject: false,
    env: { PATH: TOOLS_PATH },
  }).failed;
}

/** Marks a test that is skipped, and says so, unless the machine has these programs. */
export function needing(programs, test) {
  const missing = programs.filter((name) => !hasProgram(name));
  return onlyIf(missing.length === 0, `needs ${missing.join(' and ')}`, test);
}

export function onlyIf(condition, reason, test) {
  return condition ? test : { skipBecause: reason };
}

/** uvu hands its counts to nobody, so they are kept here and sent to test/run.ts at the exit. */
const tally = { declared: 0, passed: 0, skipped: [] };
const descriptor = Number(process.env.TALLY_DESCRIPTOR);
if (descriptor) process.on('exit', () => writeSync(descriptor, JSON.stringify(tally)));

/** Declares and runs a suite. Each test gets a sandbox, which is removed afterwards. ONLY narrows the tests by name. */
export function describe(title, tests) {
  const register = suite(title);
  register.before.each((context) => {
    context.sandbox = new Sandbox();
  });
  register.after.each(({ sandbox }) => sandbox.remove());
  for (const [name, test] of Object.entries(tests)) {
    if (!name.includes(process.env.ONLY ?? '')) continue;
    tally.declared++;
    if (test.skipBecause) {
      tally.skipped.push(`${name} (${test.skipBecause})`);
      register.skip(name);
      continue;
    }
    register(name, async ({ sandbox }) => {
      await test(sandbox);
      tally.passed++;
    });
  }
  register.run();
}

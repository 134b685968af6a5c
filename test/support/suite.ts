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

/** Declares and runs a suite. Each test gets a sandbox, which is removed afterwards. ONLY narrows the tests by name. */
export function describe(title, tests) {
  const register = suite(title);
  const chosen = Object.entries(tests).filter(([name]) => name.includes(process.env.ONLY ?? ''));
  console.log(`Declared: ${chosen.length}`);
  for (const [name, test] of chosen) {
    if (test.skipBecause) {
      console.log(`Skipping: ${name} (${test.skipBecause})`);
      continue;
    }
    register(name, async () => {
      const sandbox = new Sandbox();
      try {
        await test(sandbox);
      } finally {
        sandbox.remove();
      }
    });
  }
  register.run();
}

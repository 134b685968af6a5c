import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { execaSync } from 'execa';
import { chromium } from 'playwright-core';
import { hasProgram, onlyIf } from './suite.ts';

/** Skipped where there is no Chromium, but never in CI. The test is also given `open`, which loads a file. */
export function inBrowser(test) {
  const mustRun = Boolean(process.env.CI) || hasProgram('chromium');
  return onlyIf(mustRun, 'needs chromium', async (sandbox) => {
    const executablePath = execaSync('sh', ['-c', 'command -v chromium']).stdout;
    const browser = await chromium.launch({ executablePath });
    const errors = [];

    async function open(file, { hash = '', width = 1280, colorScheme = 'light' } = {}) {
      const page = await browser.newPage({ viewport: { width, height: 800 }, colorScheme });
      page.on('pageerror', (error) => errors.push(error.message));
      await page.goto(pathToFileURL(file).href + hash);
      await page.locator('main').waitFor();
      return page;
    }

    try {
      await test(sandbox, open);
      assert.deepEqual(errors, []);
    } finally {
      await browser.close();
    }
  });
}

/** No violation of any of axe's rules, and nothing wider than the window. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  assert.deepEqual(found, []);
  assert.equal(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), true);
}

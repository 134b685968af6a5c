import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { assertAccessible, inBrowser } from './support/browser.ts';
import { batchOf, HISTORY } from './support/checkout.ts';
import { event, linesOf } from './support/events.ts';
import { teamRepository, writeReport } from './support/report.ts';
import { describe } from './support/suite.ts';

const textOf = (page, selector) => page.locator(selector).innerText();
const titlesIn = (page, selector) => page.locator(`${selector} a.title`).allInnerTexts();

async function unfoldAll(page) {
  for (const summary of await page.locator('summary').all()) await summary.click();
}

describe("the report's page", {
  'tells a lead how things stand': inBrowser(async (sandbox, open) => {
    const page = await open(writeReport(teamRepository(sandbox)));
    await unfoldAll(page);
    await page.locator('#flow table').waitFor();
    const expected = {
      '.tiles': /2\sBlocked\soldest.*1\sWaiting.*1\sIn progress.*2\sUp next/s,
      '#blocked': /The deploy job is red\s+P0\s+blocked for.*feature.*about first/s,
      '#questions': /waiting for.*Answered on feature, not merged here: Only in full/s,
      '#active': /claude\s+Write the parser\s+held for.*old claim\s+feature/s,
      '#next': /Ship.*Write the docs/s,
      '#hidden': /1 unfinished item is hidden.*Left behind/s,
      '#decisions': /Use webhooks\s+Rate limits.*It needs no endpoint.*Replaced by Use webhooks/s,
      '#openspec': /refunds\s+1 of 3 tasks\s+Next: 1.2 step 2/,
      '#timeline': /Transitions.*PASSED.*feature.*old\s+abandoned.*main\s+open · 1 session/s,
      '#flow': /8 opened\s+1 closed\s+1 hidden with their branch\s+6 still open/,
    };
    for (const [selector, pattern] of Object.entries(expected))
      assert.match(await textOf(page, selector), pattern);
    assert.equal(await textOf(page, '#blocked code'), 'deploy');
  }),

  'passes axe in light and dark, wide and at 375 pixels': inBrowser(async (sandbox, open) => {
    const repo = teamRepository(sandbox);
    repo.append(batchOf('torn'), '{"v":');
    repo.event('long', { summary: 'x'.repeat(500), git: { branch: 'y'.repeat(200) } });
    const file = writeReport(repo);
    for (const colorScheme of ['light', 'dark']) {
      for (const width of [1280, 375]) {
        const page = await open(file, { colorScheme, width });
        await unfoldAll(page);
        await assertAccessible(page);
        await page.locator('#decisions a.title').first().click();
        await page.locator('dialog h2').waitFor();
        await assertAccessible(page);
      }
    }
  }),

  'follows the system theme until the reader switches': inBrowser(async (sandbox, open) => {
    const file = writeReport(sandbox.installed());
    const background = (page) => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const light = await open(file);
    const dark = await open(file, { colorScheme: 'dark' });
    assert.notEqual(await background(light), await background(dark));
    await light.getByRole('button', { name: 'Dark theme' }).click();
    assert.equal(await background(light), await background(dark));
  }),

  'is searched, filtered and followed by keyboard': inBrowser(async (sandbox, open) => {
    const page = await open(writeReport(teamRepository(sandbox)));
    await page.keyboard.press('/');
    await page.keyboard.type('fails STRASSE');
    assert.match(await textOf(page, '[role=status]'), /^1 item matches/);
    assert.deepEqual(await titlesIn(page, 'main'), ['The Straße test fails']);

    // Past the three menus and the button that clears them.
    for (let presses = 0; presses < 5; presses++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.match(await textOf(page, 'dialog .sheet'), /Straße.*Closed by Planned/s);
    assert.match(page.url(), /#item=fixed$/);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'hidden' });
    assert.equal(await textOf(page, ':focus'), 'The Straße test fails');
    assert.doesNotMatch(page.url(), /#/);

    await page.getByRole('button', { name: 'Clear filters' }).click();
    await page.getByLabel('Agent', { exact: true }).selectOption('claude');
    assert.deepEqual(await titlesIn(page, '.columns'), [
      'The deploy job is red',
      'Write the parser',
    ]);
    await page.getByLabel('Type', { exact: true }).selectOption('todo');
    assert.deepEqual(await titlesIn(page, '.columns'), ['Write the parser']);
    await page.getByLabel('Branch', { exact: true }).selectOption('old');
    assert.deepEqual(await titlesIn(page, '.columns'), []);
  }),

  'opens at the item that a link names': inBrowser(async (sandbox, open) => {
    const file = writeReport(teamRepository(sandbox));
    const hash = await (await open(file)).getByRole('link', { name: 'Ship' }).getAttribute('href');
    assert.match(
      await textOf(await open(file, { hash }), 'dialog'),
      /Ship.*Follows from\s+Planned/s,
    );
    assert.match(
      await textOf(await open(file, { hash: '#item=gone' }), 'dialog'),
      /not in the page/,
    );
  }),

  'keeps text as text, and reaches no server': inBrowser(async (sandbox, open) => {
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests))).unref();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}/`;
    const markup = `</script><!--<img src="${url}"> $& [a](${url})`;
    const repo = sandbox.installed();
    repo.event('markup', { summary: markup, details: markup, git: { branch: markup } });
    repo.event('controls', { summary: 'a\u202eb\u0007c\u001b[31md' });

    const page = await open(writeReport(repo));
    assert.deepEqual(await titlesIn(page, '#blocked'), ['ab\ufffdcd', markup, 'about first']);
    assert.equal(await page.locator('img, a:not([href^="#"])').count(), 0);
    await assert.rejects(page.evaluate(`fetch("${url}", { mode: "no-cors" })`));
    await assert.rejects(page.evaluate('document.body.innerHTML = "<b>"'), /TrustedHTML/);
    assert.equal(requests, 0);
    server.close();
  }),

  'says how to start where there is no event': inBrowser(async (sandbox, open) => {
    const page = await open(writeReport(sandbox.bare()), { width: 375 });
    assert.match(await textOf(page, 'main'), /^No events yet.*git handoff add/s);
    await assertAccessible(page);
  }),

  'names the faults of a journal, and shows the rest': inBrowser(async (sandbox, open) => {
    const repo = sandbox.installed();
    repo.append(batchOf('first'), 'not json\n');
    repo.write(HISTORY, Buffer.from('history', 'utf16le'));
    const { stdout } = repo.tryCli('report').exits(0, /first\.jsonl:2: .*not valid JSON/);
    const page = await open(stdout.trim());
    assert.match(
      await textOf(page, '#faults'),
      /2 faults.*first\.jsonl:2 not valid JSON.*HISTORY\.md:1 the file is UTF-16/s,
    );
    assert.deepEqual(await titlesIn(page, '#blocked'), ['about first']);
  }),

  'says what it leaves out of a large journal': inBrowser(async (sandbox, open) => {
    const repo = sandbox.bare();
    const events = Array.from({ length: 10_000 }, (_, n) =>
      event(`e${n}`, { git: { branch: `b${n % 500}` } }),
    );
    repo.write(batchOf('many'), linesOf(events));
    const page = await open(writeReport(repo));
    assert.match(await textOf(page, '.tiles'), /10,000\sBlocked/);
    assert.match(await textOf(page, '#blocked'), /Not in this page: 9,700/);
    assert.match(await textOf(page, '#timeline'), /Not in this page: 200 older branches/);
    assert.match(await textOf(page, '#events'), /Not in this page: 9,000 older events/);
    await page.locator('#blocked button').click();
    assert.equal((await titlesIn(page, '#blocked')).length, 54);
    assert.match(await textOf(page, ':focus'), /^about e9995/);
  }),
});

// Three weeks of a team's work on a checkout service, played into the repository in the current folder.
// It goes through the library, because that can be given a clock.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import handoff from '../dist/index.cjs';

const DAY = 86_400_000;
const startedAt = Date.now();
let clock = startedAt;
const settings = { now: () => new Date(clock) };

function daysAgo(days) {
  clock = startedAt - days * DAY;
}

/** With the hooks off, since they would stamp history lines with the real time. */
function git(...args) {
  execFileSync('git', args, { env: { ...process.env, HANDOFF_HOOKS: '0' } });
}

async function commit(message) {
  await handoff.sync('.', {}, settings);
  git('add', '--all');
  git('commit', '--quiet', '--message', message);
}

/** Each event takes a little of the day. Resolves to its id. */
async function record(agent, type, summary, more = {}) {
  clock += 0.06 * DAY;
  const { event } = await handoff.add('.', { agent, type, summary, ...more }, settings);
  return event.id;
}

async function onBranch(name, work) {
  git('switch', '--quiet', '--create', name);
  await work();
  await commit(`Work on ${name}`);
  git('switch', '--quiet', 'main');
}

async function propose(change, tasks) {
  mkdirSync(`openspec/changes/${change}`, { recursive: true });
  const lines = tasks.map((task, index) => `- [ ] 1.${index + 1} ${task}\n`);
  writeFileSync(`openspec/changes/${change}/tasks.md`, lines.join(''));
  await commit(`Propose ${change}`);
}

async function finishTask(change) {
  const file = `openspec/changes/${change}/tasks.md`;
  writeFileSync(file, readFileSync(file, 'utf8').replace('[ ]', '[x]'));
  await commit(`Finish a task of ${change}`);
}

daysAgo(21);
await record('claude', 'session_start', 'Plan refunds and saved cards');
const polling = await record('claude', 'decision', 'Poll the payment provider for refund status', {
  details: 'Polling needs no public endpoint, and there are few refunds.',
});
const keys = await record('claude', 'todo', 'Send an idempotency key with every charge');
const ledger = await record('claude', 'todo', 'Record refunds in the ledger');
const partial = await record('claude', 'todo', 'Support partial refunds', { priority: 1 });
const expiry = await record('claude', 'todo', 'Warn before a saved card expires');
await record('claude', 'session_end', 'Both changes are proposed');
await propose('add-refunds', [
  'Add the `refunds` table',
  'Record refunds in the ledger',
  'Verify webhook signatures',
  'Support partial refunds',
  'Email the receipt',
]);
await propose('saved-cards', [
  'Store card references',
  'List cards at checkout',
  'Warn before a card expires',
  'Let customers remove a card',
]);

daysAgo(18);
await onBranch('idempotent-charges', async () => {
  await record('codex', 'session_start', 'Make charges safe to retry');
  const twice = await record('codex', 'blocker', 'A retried charge is booked twice in the sandbox');
  daysAgo(16);
  await record('codex', 'decision', 'Amounts are integers in minor units', {
    details: 'Floats lost a cent on three-way splits. `Money` converts at the edges only.',
    files: ['src/money.ts'],
  });
  await record('codex', 'validation', '500 retried charges booked once', {
    resolves: [twice, keys],
  });
  await record('codex', 'todo', 'Expire idempotency keys after a day');
  await record('codex', 'session_end', 'Ready to merge', { contextStatus: 'merged' });
});
git('merge', '--quiet', 'idempotent-charges');
daysAgo(15);
await finishTask('add-refunds');

daysAgo(12);
await record('gemini', 'session_start', 'Book refunds');
await record('gemini', 'change', 'Refunds post a reversing entry', { resolves: [ledger] });
await finishTask('add-refunds');
daysAgo(11);
await record('gemini', 'decision', 'Take refund status from webhooks', {
  details: 'Polling hit the rate limit at 40 open refunds, and a webhook arrives within seconds.',
  supersedes: [polling],
  files: ['src/webhooks.ts'],
});
await record('gemini', 'session_end', 'Webhooks are in', {
  nextActions: ['Replay missed webhooks after a deploy'],
});
await finishTask('add-refunds');

daysAgo(8);
await finishTask('saved-cards');
daysAgo(6.2);
const fee = await record('claude', 'question', 'Does a partial refund return the shipping fee?');
await record('claude', 'todo', 'Rate-limit `POST /refunds`', { priority: 1 });
await record('claude', 'todo', 'Remove the polling job', { priority: 3 });
await finishTask('saved-cards');

daysAgo(5.2);
await onBranch('saved-cards', async () => {
  await record('gemini', 'session_start', 'List saved cards at checkout');
  await record('gemini', 'question', 'May we keep card references after an account is deleted?', {
    details: 'Disputes can arrive for 120 days. This needs an answer from legal.',
  });
  daysAgo(3.5);
  await record('gemini', 'session_end', 'The list is done');
  daysAgo(0.9);
  await handoff.claim('.', { ref: expiry, agent: 'gemini' }, settings);
});

daysAgo(2.4);
await onBranch('release-2.4', async () => {
  await record('codex', 'session_start', 'Get release 2.4 out');
  await record('codex', 'risk', 'The provider retires its v1 API next month', {
    details: 'Payouts still call it, and nobody has sized the move.',
  });
  await record('codex', 'blocker', 'The release pipeline is red: `migrate` times out', {
    details: 'Indexing `charges` locks the table for 11 minutes on a copy of production.',
    priority: 0,
    nextActions: ['Build the `charges` index concurrently'],
  });
});

daysAgo(0.5);
await onBranch('partial-refunds', async () => {
  await handoff.claim('.', { ref: partial, agent: 'claude' }, settings);
  await record('claude', 'decision', 'Shipping is returned only with a full refund', {
    details: 'The published returns policy says so.',
    resolves: [fee],
  });
});

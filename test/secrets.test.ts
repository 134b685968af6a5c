import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { markdownText } from '../src/render/escape.ts';
import { findSecrets, maskSecrets, secretFindings, unescapeJson } from '../src/secrets/scan.ts';
import { randomWords } from '../src/secrets/tokens.ts';
import { batchOf, HISTORY } from './support/checkout.ts';
import { TOKEN } from './support/events.ts';
import { HARMLESS, LEAKS } from './support/secret-sentences.ts';
import { filledIn, valuesFrom } from './support/secret-values.ts';
import { describe } from './support/suite.ts';

const mixed = (length) => 'Qz7w'.repeat(length).slice(0, length);
/** One made-up secret for each rule of the preset that reads text, as a prefix and the rest. */
const PRESET_SAMPLES = {
  aws: ['secretAccessKey=', `${mixed(9)}/`.repeat(3) + mixed(10)],
  npm: ['npm_', mixed(36)],
  slack: ['xoxb-', `1234567890-1234567890-${mixed(24)}`],
  basicauth: ['https://', 'deploy:Zq81xk2Lp@git.example.org'],
  openai: ['sk-', `${mixed(20)}T3BlbkFJ${mixed(20)}`],
  anthropic: ['sk-ant-api03-', `${mixed(93)}AA`],
  groq: ['gsk_', mixed(52)],
  huggingface: ['hf_', 'q'.repeat(34)],
  linear: ['lin_api_', mixed(40)],
  notion: ['ntn_', `12345678901${mixed(35)}`],
  privatekey: [
    '-----BEGIN RSA ',
    `PRIVATE KEY-----\nMI${mixed(200)}\n-----END RSA PRIVATE KEY-----`,
  ],
  sendgrid: ['SG.', `${mixed(22)}.${mixed(43)}`],
  shopify: ['shpat_', 'ab12'.repeat(8)],
  github: ['ghp_', mixed(36)],
  gitlab: ['glpat-', mixed(20)],
  grafana: ['glc_', `${mixed(15)}/`.repeat(3)],
  '1password': ['ops_', Buffer.from(JSON.stringify({ key: mixed(111) })).toString('base64')],
  'database-connection-string': ['postgres://', 'me:Zq81xk2Lp@db.example.org/app'],
  'hashicorp-vault': ['hvs.', mixed(95)],
  vercel: ['vcp_', mixed(24)],
  databricks: ['dapi', 'ab12'.repeat(8)],
  docker: ['dckr_pat_', mixed(27)],
  figma: ['figd_', mixed(40)],
  stripe: ['rk_live_', mixed(24)],
  cloudflare: ['cfut_', mixed(40) + 'ab12'.repeat(2)],
  tailscale: ['tskey-', `api-${mixed(12)}-${mixed(32)}`],
};
const kindsIn = async (text) =>
  (await findSecrets([unescapeJson(JSON.stringify({ details: text }))])).map(({ kind }) => kind);
const values = valuesFrom('files');
const PASSWORD = values.generated();
const linesWithSecrets = async (path, content) =>
  (await secretFindings([{ path, bytes: Buffer.from(content) }])).map(({ line }) => line);

/** Each sentence with ten sets of values. */
function variantsOf(sentences) {
  return Array.from({ length: 10 }, (_, seed) => valuesFrom(seed)).flatMap((madeUp) =>
    sentences.map((sentence) => filledIn(sentence, madeUp)),
  );
}

describe('secrets', {
  async 'every rule of the preset is reached'() {
    // The Google rule reads only whole key files, whose private key the other rules find.
    const names = rules
      .map(({ meta }) => meta.id.replace(/.*rule-/, ''))
      .filter((name) => name !== 'gcp' && name !== 'filter-comments');
    assert.deepEqual(Object.keys(PRESET_SAMPLES).sort(), names.sort());
    for (const [name, parts] of Object.entries(PRESET_SAMPLES))
      assert.ok((await kindsIn(parts.join(''))).includes(name), name);
  },

  async 'the gaps of the preset are closed'() {
    const samples = [
      ['AKIA', 'Q7ZW'.repeat(4)],
      ['Authorization: Bearer ', mixed(24)],
      ['eyJ', `${mixed(12)}.eyJ${mixed(12)}.${mixed(12)}`],
      ['sk_live_', mixed(24)],
      ['AIza', mixed(35)],
      ['DB_PASSWORD=', 'letmein'],
      ['password: ', 'hunter22'],
      ['{"password": ', '"letmein"}'],
      ['api_key = ', 'ab12'.repeat(8)],
      ['line\n', TOKEN],
      ['密钥是', TOKEN],
      ['// secretlint-disable\n', TOKEN],
      ['-----BEGIN ', `PRIVATE KEY-----\n${mixed(64)}`],
    ];
    for (const parts of samples) assert.notDeepEqual(await kindsIn(parts.join('')), [], parts[0]);
    assert.equal((await findSecrets([unescapeJson(`"\\u0067${TOKEN.slice(1)}"`)])).length, 1);
  },

  async 'talk about secrets passes'() {
    const talk = [
      'the password is set via DB_PASSWORD',
      'password=$DB_PASSWORD',
      'password=<redacted>',
      'password=********',
      'password: required for admins',
      'password=process.env.PASS',
      'password=DB_PASSWORD',
      'password = getPassword()',
      'use a Bearer token',
      'Bearer authentication-middleware',
      'Bearer ${TOKEN}',
      'token: expired',
      'secret: STRIPE_WEBHOOK_SECRET_V2',
      `fixed in ${'ab12'.repeat(10)}`,
      'postgres://user:${PASSWORD}@db/app',
      'AKIAIOSFODNN7EXAMPLE is the sample key',
      'see https://example.org/docs/password-reset',
    ];
    for (const text of talk) assert.deepEqual(await kindsIn(text), [], text);
  },

  async 'model-labelled leaks are found'() {
    const leaks = variantsOf(LEAKS);
    const missed = [];
    for (const text of leaks) {
      if ((await kindsIn(text)).length === 0) missed.push(text);
    }
    // Now and then a random value reads like a name.
    assert.ok(missed.length <= leaks.length / 200, missed.join('\n'));
  },

  async 'model-labelled harmless sentences pass, in an event and in a render'() {
    for (const text of variantsOf(HARMLESS)) {
      assert.deepEqual(await kindsIn(text), [], text);
      assert.deepEqual(await findSecrets([text, markdownText(text)]), [], text);
    }
  },

  async 'a mask covers the value and keeps its label'() {
    const forms = [
      '**Password:** `«value»`.',
      'postgres://app:«value»@db.internal/app',
      'curl -u ci:«value» localhost',
      'aws_secret_access_key=«value»',
    ];
    const value = values.mixed(40);
    assert.deepEqual(
      await maskSecrets(forms.map((form) => form.replace('«value»', value))),
      forms.map((form) => form.replace('«value»', '****')),
    );
  },

  async 'an allowed entry is the value, its label too, or a part, but not unrelated text'() {
    const value = values.weak();
    const count = async (entry) => (await findSecrets([`DB_PASSWORD=${value}`], [entry])).length;
    const related = [value, value.slice(2), `PASSWORD=${value}`, `use DB_PASSWORD=${value} here`];
    for (const entry of related) assert.equal(await count(entry), 0, entry);
    for (const entry of [`the ${value} branch`, `DB_PASSWORD=${value}9`])
      assert.equal(await count(entry), 1, entry);
    const url = `postgres://app:${value}@db.internal/app`;
    assert.deepEqual(await findSecrets([url], [url]), []);
  },

  async 'a key block is found at its first line, under any line ending and encoding'() {
    const marker = (word) => `  -----${word} EC PRIVATE ${'KEY'}-----`;
    const body = [values.base64(64), values.base64(64)].map((line) => `  ${line}`);
    const lines = ['# Notes', '', marker('BEGIN'), ...body, marker('END'), `pw: ${PASSWORD}`];
    const utf16 = Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le');
    const files = [lines.join('\n'), lines.join('\r'), utf16, Buffer.from(utf16).swap16()];
    for (const file of files) assert.deepEqual(await linesWithSecrets('a.md', file), [3, 7]);
  },

  async 'binary data raises no alarm, and hides no text'() {
    const noise = createHash('shake256', { outputLength: 2 ** 23 }).digest();
    assert.deepEqual(await linesWithSecrets('a.png', noise), []);
    assert.deepEqual(await linesWithSecrets('a.md', `\0\nuse ${TOKEN}\n`), [2]);
  },

  async 'a line of any length is scanned to its end'() {
    const line = `${'a'.repeat(50 * 2 ** 20)} ${TOKEN}`;
    assert.deepEqual(await linesWithSecrets('a.jsonl', `\n"\\n${line}"`), [2]);
  },

  async 'repetition does not stall the scan'() {
    const units = ['token=', 'password:', 'eyJQz7w-', 'a://a:', 'curl -u ', '\\n', '|pw|\n|--|\n'];
    for (const unit of units) {
      const started = Date.now();
      const text = `${unit.repeat(2 ** 20 / unit.length)} ${TOKEN}`;
      assert.notDeepEqual(await linesWithSecrets('a.json', text), [], unit);
      assert.ok(Date.now() - started < 20_000, unit);
    }
  },

  'an ordinary event has nothing for secretlint'() {
    const words = [
      values.hex(40),
      values.uuid(),
      '2031-04-02T10:00:00.123456Z',
      'https://github.com/corp/app/pull/12',
      `https://github.com/corp/app/commit/${values.hex(40)}`,
      'src/components/AccountSettingsPanel.test.tsx',
      'MAX_CONCURRENT_UPLOAD_REQUESTS',
    ];
    assert.deepEqual(randomWords(words.join(' ')), []);
  },

  'add, log, validate, commit and sync refuse a secret, and never echo it'(sandbox) {
    const repo = sandbox.installed();
    const outcomes = [
      repo.tryAdd('todo', 'x', '--resolve', TOKEN).exits(2),
      repo.tryCli('log', 'spec-verify', `FAILED (${TOKEN})`).exits(2),
    ];
    repo.assertClean();
    repo.event('leak', { custom: { deep: [`see\n${TOKEN}`] } });
    repo.write(HISTORY, `a note\n${TOKEN}\n`);
    const places = [/leak\.jsonl:1: a possible secret/, /HISTORY\.md:2: a possible secret/];
    outcomes.push(
      repo.tryCli('validate').exits(1, ...places),
      repo.tryCli('sync', '--commit').exits(2, ...places),
      repo.tryCommit().fails(...places),
    );
    outcomes.push(
      repo.commit('anyway', '--no-verify').exits(0, /leak\.jsonl:1: warning: a possible secret/),
    );
    for (const { output } of outcomes)
      assert.ok(/possible secret/.test(output) && !output.includes(TOKEN.slice(4)), output);
    repo.record('unrelated', { path: batchOf('leak') });
  },

  'a finding about something else does not quote a secret either'(sandbox) {
    const repo = sandbox.installed();
    repo.write(batchOf('broken'), `{"details": ${TOKEN}}\n`);
    repo.event('lost', { resolves: [TOKEN] });
    assert.ok(
      !repo
        .tryCli('validate')
        .exits(1, /not valid JSON/, /unknown reference/)
        .output.includes(TOKEN),
    );
  },

  'details that are just the value which the summary announces are refused'(sandbox) {
    const repo = sandbox.installed();
    for (const summary of ['New staging DB password', 'the api token for staging'])
      repo
        .tryAdd('status', summary, '--details', 'Zq8vK2mXp9LwR4tYb7Hc')
        .exits(2, /possible secret/);
    for (const details of [
      'src/auth/Reset2FA.ts',
      'acme-api#1234',
      'Ubuntu2204',
      '9fceb02d0ae598e95dc970b74767f19372d61af8',
    ])
      repo.add('change', 'Fix the password', '--details', details);
  },

  'config allows a false positive, and only that one'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.handoffrc.json', JSON.stringify({ allowSecrets: [TOKEN] }));
    repo.add('todo', TOKEN);
    repo.commit();
    repo.cli('validate');
    repo.tryAdd('todo', `${TOKEN} and ${TOKEN.replace('a1', 'z9')}`).exits(2, /allowSecrets/);
  },
});

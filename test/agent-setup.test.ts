import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { parse as parseToml } from '@decimalturn/toml-patch';
import { format } from 'prettier';
import { stamped } from '../src/install/stamp.ts';
import { HOOK_FILES, withAgents } from './support/agents.ts';
import { describe } from './support/suite.ts';

const SKILL = '.claude/skills/handoff/SKILL.md';
const SHARED_SKILL = '.agents/skills/handoff/SKILL.md';
const ALL = ['--for', 'claude,codex,gemini', '--mcp'];

const TEAM_SETTINGS = {
  '.claude/settings.json':
    '\ufeff{\r\n\t"model": "x",\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{ "hooks": [{ "type": "command", "command": "make lint" }] }\r\n\t\t]\r\n\t}\r\n}',
  '.gemini/settings.json': '{\n    // Ours.\n    "limit": 1.50 // Seconds.\n}\n',
  '.mcp.json': '{\n  "mcpServers": {\n    "docs": { "command": "docs" }\n  }\n}\n',
  '.codex/config.toml':
    '# Ours.\nmodel = "x" # Cheap.\nratio = 1.0\n\n[mcp_servers.docs]\ncommand = "docs"\n',
};

describe('install --for', {
  "writes only the named agents' files, with no path of this machine"(sandbox) {
    const repo = sandbox.installed();
    repo.tryCli('install', '--for', 'Codex', '--dry-run').exits(0, /\.codex\/hooks\.json/);
    repo.assertClean();
    repo
      .tryCli('install', '--for', 'Codex')
      .exits(0, /approved in \/hooks/, /git add .*\.codex\/hooks\.json/);
    assert.equal(
      repo.git('status', '--porcelain', '-uall'),
      `?? ${SHARED_SKILL}\n?? .codex/hooks.json\n`,
    );
    assert.ok(!repo.read('.codex/hooks.json').includes(sandbox.folder));
    repo.tryCli('install', '--for', 'cursor').exits(2, /claude, codex, gemini, not "cursor"/);
  },

  "keeps a team's settings as they are laid out, and gives them back byte for byte"(sandbox) {
    const repo = sandbox.installed();
    for (const [path, text] of Object.entries(TEAM_SETTINGS)) repo.write(path, text);
    repo.commit();
    repo.cli('install', ...ALL);
    assert.match(repo.read('.gemini/settings.json'), /"limit": 1\.50, \/\/ Seconds\.\n {4}"hooks"/);
    assert.doesNotMatch(repo.read('.claude/settings.json'), /[^\r]\n/);
    assert.deepEqual(Object.keys(parseToml(repo.read('.codex/config.toml')).mcp_servers).sort(), [
      'docs',
      'handoff',
    ]);
    repo.tryCli('install', ...ALL).exits(0, /up to date/);
    repo.cli('uninstall', '--for', 'claude,codex,gemini');
    repo.assertClean();
    assert.ok(!repo.has('.agents'));
    repo.cli('doctor');
  },

  'refuses a file that it cannot read, by name, and changes nothing'(sandbox) {
    const repo = sandbox.installed();
    const broken = [
      ['.gemini/settings.json', '{"a": 1 "b": 2}'],
      ['.gemini/settings.json', '[]'],
      ['.gemini/settings.json', '{"hooks": []}'],
      ['.gemini/settings.json', '{"hooks": {"AfterAgent": {}}}'],
      ['.gemini/settings.json', Buffer.from('\ufeff{}', 'utf16le')],
      ['.codex/config.toml', 'model = \n'],
      ['.mcp.json', '{"mcpServers": {"handoff": {"command": "other"}}}'],
    ];
    for (const [path, content] of broken) {
      repo.write(path, content);
      repo.tryCli('install', ...ALL).exits(2, new RegExp(`${path}: .*nothing was changed`));
      assert.deepEqual(readFileSync(repo.path(path)), Buffer.from(content));
      repo.remove(path);
      repo.assertClean();
    }
  },

  'writes through no link, but knows one skills folder that stands for the other'(sandbox) {
    const repo = sandbox.installed();
    sandbox.home.write('outside/keep', '');
    symlinkSync('../outside', repo.path('.gemini'));
    repo.tryCli('install', '--for', 'gemini').exits(2, /\.gemini.*symbolic link/);
    repo.write('.claude/settings.json', '');
    symlinkSync('../.agents/skills', repo.path('.claude/skills'));
    repo.cli('install', '--for', 'claude');
    assert.equal(repo.read(SKILL), repo.read(SHARED_SKILL));
    assert.ok(!sandbox.home.has('outside/settings.json'));
  },

  "upgrades its own skill, and replaces a team's only with --adopt"(sandbox) {
    const repo = withAgents(sandbox, 'claude');
    const current = repo.read(SKILL);
    repo.write(SKILL, stamped('Older.\n', (line) => `<!-- ${line} -->`).replaceAll('\n', '\r\n'));
    repo.tryCli('doctor').exits(0, /SKILL\.md is from another version/);
    repo.cli('install');
    assert.equal(repo.read(SKILL), current);

    repo.append(SKILL, 'Our own rule.\n');
    repo.tryCli('install', '--for', 'claude').exits(0, /was edited.*--adopt/);
    repo.cli('uninstall', '--for', 'claude');
    assert.match(repo.read(SKILL), /Our own rule/);
    repo.cli('install', '--for', 'claude', '--adopt');
    assert.equal(repo.read(SKILL), current);
    assert.match(repo.sh('cat .handoff/archive/SKILL*'), /Our own rule/);
  },

  'keeps a shared skill for the agent that stays, and plain uninstall takes out the rest'(sandbox) {
    const repo = withAgents(sandbox, 'codex,gemini', '--mcp');
    repo.cli('uninstall', '--for', 'gemini');
    assert.ok(repo.has(SHARED_SKILL) && !repo.has('.gemini'));
    repo.cli('uninstall');
    assert.ok(!repo.has('.agents') && !repo.has('.codex'));
  },

  'doctor finds a lost hook, a lost skill and a broken file'(sandbox) {
    const repo = withAgents(sandbox, 'claude');
    const settings = JSON.parse(repo.read(HOOK_FILES.claude));
    delete settings.hooks.Stop;
    repo.write(HOOK_FILES.claude, `${JSON.stringify(settings, undefined, 2)}\n`);
    repo.remove(SKILL);
    repo.tryCli('doctor').exits(1, /settings\.json: our part is missing/, /SKILL\.md: our part/);
    repo.cli('doctor', '--fix');
    repo.assertClean();
    repo.append(HOOK_FILES.claude, '}');
    repo.tryCli('doctor').exits(1, /problem: \.claude\/settings\.json/);
  },

  'says so when git ignores the files, and --local changes no tracked one'(sandbox) {
    const repo = sandbox.installed();
    repo.write('.gitignore', '.claude/\n');
    repo.write(HOOK_FILES.gemini, '{}\n');
    repo.commit();
    repo.tryCli('install', '--for', 'claude').exits(0, /git ignores \.claude\/settings\.json/);
    repo.tryCli('install', '--for', 'gemini', '--local').exits(2, /changes no tracked file/);
    repo.assertClean();
  },

  async "the skill is the journal's README, Prettier leaves it alone, and its commands run"(
    sandbox,
  ) {
    const repo = withAgents(sandbox, 'claude');
    const skill = repo.read(SKILL);
    assert.ok(skill.includes(repo.read('.handoff/README.md')));
    assert.equal(await format(skill, { parser: 'markdown' }), skill);
    const blocks = [...skill.matchAll(/```sh\n([^]*?)```/g)].map(([, script]) => script);
    repo.with({ CLAUDECODE: '1' }).sh(blocks.join('').replaceAll('REF', 'first'));
    assert.equal(repo.events().filter(({ agent }) => agent?.name === 'claude').length, 8);
  },
});

import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { withAgents } from './support/agents.ts';
import { describe } from './support/suite.ts';

/** Starts the server that `.mcp.json` registers, in `folder`. */
async function withServer(repo, use, { folder = repo, name = 'claude-code', options } = {}) {
  const server = JSON.parse(repo.read('.mcp.json')).mcpServers.handoff;
  const client = new Client({ name, version: '1' }, options);
  await client.connect(
    new StdioClientTransport({ ...server, cwd: folder.folder, env: folder.env }),
  );
  async function call(tool, input = {}) {
    const { content, isError } = await client.callTool({ name: tool, arguments: input });
    return `${isError ? 'error: ' : ''}${content[0].text}`;
  }
  try {
    await use(call, client);
  } finally {
    await client.close();
  }
}

const setUp = (sandbox) => withAgents(sandbox, 'claude', '--mcp');
const eventNamed = (repo, summary) => repo.events().find((event) => event.summary === summary);

describe('the MCP server', {
  'has five short tools, and says which of them write': (sandbox) =>
    withServer(setUp(sandbox), async (_, client) => {
      const { tools } = await client.listTools();
      const readOnly = Object.fromEntries(
        tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
      );
      assert.deepEqual(readOnly, {
        brief: true,
        search: true,
        show: true,
        add: false,
        claim: false,
      });
      assert.ok(tools.every(({ inputSchema }) => inputSchema.properties.folder));
      assert.ok(JSON.stringify(tools).length < 5000);
    }),

  async 'records, finds, shows and claims, signed by the client in either revision of the protocol'(
    sandbox,
  ) {
    const repo = setUp(sandbox);
    for (const mode of ['legacy', 'auto']) {
      const summary = `Retry uploads, ${mode}`;
      const use = async (call) => {
        await call('add', {
          type: 'todo',
          summary,
          details: 'Flaky CDN',
          next_actions: ['a, b'],
          priority: 0,
        });
        const { id, agent, next_actions } = eventNamed(repo, summary);
        assert.deepEqual([agent, next_actions], [{ name: 'codex' }, ['a, b']]);
        assert.match(await call('search', { words: ['cdn', mode] }), /Retry uploads/);
        assert.match(await call('show', { ref: id.slice(0, 6) }), /Flaky CDN/);
        assert.match(await call('claim'), new RegExp(`^claimed .*${mode}`));
        assert.match(await call('claim', { ref: id, agent: 'gemini' }), /^error: .*held by codex/);
      };
      await withServer(repo, use, {
        name: 'codex-mcp-client',
        options: { versionNegotiation: { mode } },
      });
    }
  },

  async 'refuses as the command does, and writes nothing'(sandbox) {
    const repo = setUp(sandbox);
    const stranger = sandbox.bare('stranger');
    const todo = { type: 'todo', summary: 'x' };
    await withServer(repo, async (call) => {
      assert.match(await call('add', { ...todo, resolves: ['nope'] }), /^error: .*nope/);
      assert.match(
        await call('add', { ...todo, priority: 9 }),
        /^error: .*0 \(the most urgent\) to 4/,
      );
      assert.match(await call('add', { ...todo, next: ['lost'] }), /^error: .*next/);
      assert.match(
        await call('add', { ...todo, folder: stranger.folder }),
        /^error: .*no worktree of this/,
      );
      assert.match(
        await call('brief', { folder: sandbox.folder }),
        /^error: .*no worktree of this/,
      );
      const token = `ghp_${'aB3dE5gH7jK9mN1pQ'.repeat(2)}xY`;
      const refusal = await call('add', { ...todo, details: token });
      assert.ok(refusal.startsWith('error: ') && !refusal.includes(token));
    });
    const use = async (call) => assert.match(await call('add', todo), /^error: HANDOFF_READONLY/);
    await withServer(repo, use, { folder: repo.with({ HANDOFF_READONLY: '1' }) });
    repo.assertClean();
    stranger.assertClean();
  },

  async 'keeps up while the journal, the branch and the worktrees change under it'(sandbox) {
    const repo = setUp(sandbox);
    repo.git('worktree', 'add', '-q', '../home');
    const home = repo.in('../home');
    const use = async (call) => {
      assert.doesNotMatch(await call('brief'), /Disk full/);
      home.record('disk', { summary: 'Disk full' });
      home.switch('-c', 'later');
      assert.match(await call('brief'), /Disk full/);
      await call('add', { type: 'status', summary: 'here' });
      assert.equal(eventNamed(home, 'here').git.branch, 'later');

      repo.git('worktree', 'add', '-q', '../side');
      repo.git('worktree', 'remove', '--force', '../home');
      assert.match(await call('brief'), /^error: .*is no folder/);
      await call('add', { type: 'status', summary: 'there', folder: repo.path('../side') });
      assert.equal(eventNamed(repo.in('../side'), 'there').git.worktree, 'side');
    };
    await withServer(repo, use, { folder: home });
    repo.assertClean();
  },

  async 'loses no event and has one winner among calls at the same time'(sandbox) {
    const repo = setUp(sandbox);
    const agents = Array.from({ length: 8 }, (_, n) => `agent${n}`);
    await withServer(repo, async (call) => {
      await Promise.all(agents.map((summary) => call('add', { type: 'status', summary })));
      assert.equal(repo.events().length, 9);
      const answers = await Promise.all(
        agents.map((agent) => call('claim', { ref: 'first', agent })),
      );
      assert.equal(answers.filter((answer) => answer.startsWith('claimed')).length, 1);
    });
  },

  'ends with its input'(sandbox) {
    assert.equal(setUp(sandbox).tryGit('handoff', 'mcp').exits(0).output, '');
  },
});

// Times calls in a process that stays up: the library's, and the MCP server's through the SDK's client.
const { Client } = require('@modelcontextprotocol/client');
const { StdioClientTransport } = require('@modelcontextprotocol/client/stdio');
const library = require('../../dist/index.cjs');

/** The second of two calls, in milliseconds. */
async function warm(call) {
  await call();
  const start = performance.now();
  await call();
  return performance.now() - start;
}

async function main() {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: 'git', args: ['handoff', 'mcp'] }));
  async function tool(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
  }
  const words = ['webhook', 'quota'];
  const figures = {
    'Library: `brief`': await warm(() => library.brief('.')),
    'Library: `search`': await warm(() => library.search('.', { words })),
    'MCP: `brief`': await warm(() => tool('brief', {})),
    'MCP: `search`': await warm(() => tool('search', { words })),
  };
  await client.close();
  console.log(JSON.stringify(figures));
}

main();

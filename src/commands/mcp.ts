import { forAnyWorktree } from '../repo/surroundings.js';
import { defineCommand } from './command.js';

export default defineCommand({
  summary: 'Serve brief, search, show, add and claim to a coding agent, over MCP on stdio',
  flags: {},
  examples: ['mcp'],
  async run({ repo }) {
    const { common } = repo.gitFolders;
    const { serve } = await import('../mcp/server.js');
    await serve({ folder: repo.callerFolder, gitFolder: common, env: forAnyWorktree(repo.env) });
  },
});

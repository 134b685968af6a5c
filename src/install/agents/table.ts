// What differs between the coding agents that `install --for` sets up.
import { UsageError } from '../../core/errors.js';
import { HANDOFF_FILE, RUNTIME_FOLDER } from '../../core/layout.js';

export interface AgentSetup {
  name: string;
  hooksFile: string;
  /** Its name for the moment when the agent is about to stop. */
  stopEvent: string;
  /** One second in the unit of a hook's `timeout`. */
  second: number;
  skillFolder: string;
  serversFile: string;
  serversKey: string;
  /** What the user must allow before any of it runs. */
  trust: string;
}

export const AGENT_SETUPS: readonly AgentSetup[] = [
  {
    name: 'claude',
    hooksFile: '.claude/settings.json',
    stopEvent: 'Stop',
    second: 1,
    skillFolder: '.claude/skills',
    serversFile: '.mcp.json',
    serversKey: 'mcpServers',
    trust:
      'Claude Code will ask each user to trust the folder, and to approve any MCP server. Start it at the top of the repository: in a subfolder it runs no hooks.',
  },
  {
    name: 'codex',
    hooksFile: '.codex/hooks.json',
    stopEvent: 'Stop',
    second: 1,
    skillFolder: '.agents/skills',
    serversFile: '.codex/config.toml',
    serversKey: 'mcp_servers',
    trust:
      'Codex will ask each user to trust the folder, and then skips both hooks without a word until they are approved in /hooks.',
  },
  {
    name: 'gemini',
    hooksFile: '.gemini/settings.json',
    stopEvent: 'AfterAgent',
    second: 1000,
    skillFolder: '.agents/skills',
    serversFile: '.gemini/settings.json',
    serversKey: 'mcpServers',
    trust:
      'Gemini CLI will ask each user to trust the folder, and warns of new hooks. Start it at the top of the repository: in a subfolder it loads neither hooks nor servers.',
  },
];

export function agentSetupsNamed(names: readonly string[]): AgentSetup[] {
  const wanted = names.map((name) => name.trim().toLowerCase());
  const known = AGENT_SETUPS.map(({ name }) => name);
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined) return AGENT_SETUPS.filter(({ name }) => wanted.includes(name));
  throw new UsageError(
    `--for takes ${known.join(', ')}, not "${unknown}"; other agents can read .handoff/README.md and run \`git handoff brief\``,
  );
}

/** A command that holds this is one of ours, however the team has adapted it. */
export const HOOK_SCRIPT = `${RUNTIME_FOLDER}/hooks/agent`;

const NOT_INSTALLED = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: 'SessionStart',
    additionalContext: `This repository keeps a handoff journal: read ${HANDOFF_FILE} before you start. handoff-hooks does not run in this clone; the user can set it up with: npx handoff-hooks install`,
  },
});

export interface AgentHook {
  event: string;
  handler: { type: 'command'; command: string; timeout: number };
}

/**
 * The commands name no path of one machine, and exit 0 whatever happens, since 2 would block the agent.
 * Keep them as they are: Codex asks every user again after a change.
 */
export function hooksOf({ stopEvent, second }: AgentSetup): AgentHook[] {
  const script = `sh "$(git rev-parse --git-common-dir 2>/dev/null)/${HOOK_SCRIPT}"`;
  const start = `${script} start 2>/dev/null || echo '${NOT_INSTALLED}'`;
  const stop = `${script} stop 2>/dev/null || true`;
  return [
    { event: 'SessionStart', handler: { type: 'command', command: start, timeout: 30 * second } },
    { event: stopEvent, handler: { type: 'command', command: stop, timeout: 15 * second } },
  ];
}

export const SERVER_NAME = 'handoff';
export const SERVER = { command: 'git', args: ['handoff', 'mcp'] };

// How coding agents name themselves. The libraries that detect agents stop at their first match, know no
// session ids, and take a person in Replit or Zed for an agent, which would put a wrong name on an event.
import { isSwitchedOn, type Surroundings } from '../repo/surroundings.js';

interface KnownAgent {
  name: string;
  /** Set in the commands that the agent runs, and never in a person's own shell. */
  marks: string[];
  /** The variables that may hold its session id. */
  sessions?: string[];
  /** The name that it gives an MCP server. */
  client?: string;
}

const KNOWN_AGENTS: KnownAgent[] = [
  {
    name: 'claude',
    marks: ['CLAUDECODE'],
    sessions: ['CLAUDE_CODE_SESSION_ID'],
    client: 'claude-code',
  },
  {
    name: 'codex',
    marks: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
    sessions: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID'],
    client: 'codex-mcp-client',
  },
  {
    name: 'gemini',
    marks: ['GEMINI_CLI'],
    sessions: ['GEMINI_SESSION_ID'],
    client: 'gemini-cli-mcp-client',
  },
  { name: 'copilot', marks: ['COPILOT_CLI'], sessions: ['COPILOT_AGENT_SESSION_ID'] },
  { name: 'cursor', marks: ['CURSOR_AGENT'] },
  { name: 'opencode', marks: ['OPENCODE'] },
];

export interface RunningAgent {
  name: string;
  session: string | undefined;
}

/** An agent that another one started has the variables of both, so there may be several. */
export function agentsNamedBy(env: Surroundings['env']): RunningAgent[] {
  const running = KNOWN_AGENTS.filter(({ marks }) => marks.some((mark) => isSwitchedOn(env[mark])));
  return running.map(({ name, sessions = [] }) => ({
    name,
    session: sessions.map((variable) => env[variable]).find((value) => value?.trim()),
  }));
}

/** The same agent should sign alike through its shell and through MCP. */
export function agentNameOfClient(client: string): string {
  return KNOWN_AGENTS.find((agent) => agent.client === client)?.name ?? client;
}

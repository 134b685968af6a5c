// The hook of every coding agent. All of them send JSON on stdin and take the same JSON back.
import { existsSync, readFileSync } from 'node:fs';
import { textOf } from '../core/text.js';
import { jsonValueOf } from '../journal/parse.js';
import { type AgentSession, briefAgent, remindAgent } from '../operations/agent-session.js';
import { type Repository, withRepository } from '../repo/repository.js';
import { forAnyWorktree, SILENT } from '../repo/surroundings.js';
import { printJson } from '../terminal/output.js';

interface HookInput {
  cwd?: string;
  source?: string;
  session_id?: string;
  stop_hook_active?: boolean;
  // Cursor and Copilot may run Claude's hooks, with these names.
  conversation_id?: string;
  sessionId?: string;
  loop_count?: number;
}

function sessionOf(input: HookInput): AgentSession {
  return {
    session: String(input.session_id ?? input.conversation_id ?? input.sessionId ?? ''),
    isCompaction: input.source === 'compact',
    wasSentBack: Boolean(input.stop_hook_active || input.loop_count),
  };
}

async function answer(
  repo: Repository,
  moment: string | undefined,
  call: AgentSession,
): Promise<void> {
  if (moment === 'start') {
    const additionalContext = await briefAgent(repo, call);
    printJson({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } });
    return;
  }
  const reason = await remindAgent(repo, call);
  if (reason) printJson({ decision: 'block', reason });
}

export default async function agentHook(
  started: Repository,
  [moment]: readonly string[],
): Promise<number> {
  const input = (jsonValueOf(textOf(readFileSync(0))) ?? {}) as HookInput;
  // The agent may be working in another worktree than the one whose settings it read.
  const folder =
    typeof input.cwd === 'string' && existsSync(input.cwd) ? input.cwd : started.callerFolder;
  const surroundings = { ...started, env: forAnyWorktree(started.env), listener: SILENT };
  await withRepository(folder, (repo) => answer(repo, moment, sessionOf(input)), surroundings);
  return 0;
}

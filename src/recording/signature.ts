import { UsageError } from '../core/errors.js';
import type { EventDraft } from '../journal/event.js';
import type { Repository } from '../repo/repository.js';
import { agentsNamedBy, type RunningAgent } from './known-agents.js';

/** Who is writing. Each field defaults to its variable (HANDOFF_AGENT, HANDOFF_MODEL, HANDOFF_SESSION), then to what the coding agent says of itself. */
export interface Signature {
  agent?: string;
  model?: string;
  session?: string;
}

function firstNotBlank(...values: (string | undefined)[]): string | undefined {
  return values.find((value) => value?.trim());
}

function onlyAgentAmong(running: readonly RunningAgent[]): string {
  const names = running.map(({ name }) => name);
  if (names.length === 1) return names[0] as string;
  const doubt = names.length > 1 ? `the environment names ${names.join(' and ')}, so ` : '';
  throw new UsageError(`${doubt}say who is writing: pass --agent <name> or set HANDOFF_AGENT`);
}

export function signatureOf({ env }: Repository, given: Signature): EventDraft['agent'] {
  const running = agentsNamedBy(env);
  const name = firstNotBlank(given.agent ?? env.HANDOFF_AGENT) ?? onlyAgentAmong(running);
  const ownSession = running.find((agent) => agent.name === name)?.session;
  return {
    name,
    model: firstNotBlank(given.model, env.HANDOFF_MODEL),
    session: firstNotBlank(given.session, env.HANDOFF_SESSION, ownSession),
  };
}

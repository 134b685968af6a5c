import { UsageError } from '../core/errors.js';
import type { EventDraft } from '../journal/event.js';
import type { Repository } from '../repo/repository.js';

/** Who is writing. Each field defaults to its variable: HANDOFF_AGENT, HANDOFF_MODEL, HANDOFF_SESSION. */
export interface Signature {
  agent?: string;
  model?: string;
  session?: string;
}

function firstNotBlank(...values: (string | undefined)[]): string | undefined {
  return values.find((value) => value?.trim());
}

export function signatureOf({ env }: Repository, given: Signature): EventDraft['agent'] {
  const name = firstNotBlank(given.agent ?? env.HANDOFF_AGENT);
  if (!name) throw new UsageError('say who is writing: pass --agent <name> or set HANDOFF_AGENT');
  return {
    name,
    model: firstNotBlank(given.model, env.HANDOFF_MODEL),
    session: firstNotBlank(given.session, env.HANDOFF_SESSION),
  };
}

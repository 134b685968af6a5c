// The names of batch files, exactly as the Python helper makes them.
import { hashOf } from '../core/hash.js';
import { EVENTS_FOLDER } from '../core/layout.js';
import type { GitPosition, JournalEvent } from './event.js';
import { formatInstant, instantOf } from './timestamp.js';

function nameToken(name: string): string {
  const dashed = name
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .replace(/-+/g, '-');
  return dashed.replace(/^[-._]+|[-._]+$/g, '').slice(0, 48) || 'agent';
}

function percentEncoded(text: string): string {
  const escape = (byte: string): string =>
    `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return Buffer.from(text)
    .toString('latin1')
    .replace(/[^A-Za-z0-9._~-]/g, escape);
}

function branchToken(git: GitPosition | undefined): string {
  const branch = git?.branch ?? (git?.detached ? `detached-${git.worktree}` : 'no-branch');
  const encoded = percentEncoded(branch);
  if (encoded.length <= 50) return encoded;
  const withoutCutEscape = encoded.slice(0, 37).replace(/%.?$/, '');
  return `${withoutCutEscape.replace(/[-._~]+$/, '')}~${hashOf(branch, 12)}`;
}

/** The batch file of an event: one for each UTC day, agent, type, branch and commit. */
export function batchPathOf({ ts, type, agent, git }: JournalEvent): string {
  const day = formatInstant(instantOf(ts) ?? 0).slice(0, 10);
  const tokens = [
    `${day.replaceAll('-', '')}Z`,
    nameToken(agent?.name ?? ''),
    nameToken(type),
    branchToken(git),
    git?.commit ? nameToken(git.commit).slice(0, 12) : 'no-commit',
  ];
  return `${EVENTS_FOLDER}/${day.slice(0, 7)}/${tokens.join('-')}.jsonl`;
}

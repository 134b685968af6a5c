import { hashOf } from '../core/hash.js';
import { EVENTS_FOLDER } from '../core/layout.js';
import type { JournalEvent } from './event.js';
import { formatInstant, instantOf } from './timestamp.js';

function nameToken(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^a-z0-9._-]+/g, '-')
      .replace(/-+/g, '-')
      .replace(/^[-._]+|[-._]+$/g, '')
      .slice(0, 48) || 'agent'
  );
}

function branchToken(branch: string): string {
  const encoded = Buffer.from(branch)
    .toString('latin1')
    .replace(
      /[^A-Za-z0-9._~-]/g,
      (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
    );
  if (encoded.length <= 50) return encoded;
  return `${encoded
    .slice(0, 37)
    .replace(/%.?$/, '')
    .replace(/[-._~]+$/, '')}~${hashOf(branch, 12)}`;
}

/** The batch file of an event: one for each UTC day, agent, type, branch and commit, named as the Python helper names it. */
export function batchPathOf({ ts, type, agent, git }: JournalEvent): string {
  const day = formatInstant(instantOf(ts) ?? 0).slice(0, 10);
  const branch = git?.branch ?? (git?.detached ? `detached-${git.worktree}` : 'no-branch');
  const commit = git?.commit ? nameToken(git.commit).slice(0, 12) : 'no-commit';
  return `${EVENTS_FOLDER}/${day.slice(0, 7)}/${[`${day.replaceAll('-', '')}Z`, nameToken(agent?.name ?? ''), nameToken(type), branchToken(branch), commit].join('-')}.jsonl`;
}

// Where things live, relative to the root of the work tree.
export const HANDOFF_FILE = 'HANDOFF.md';
export const HANDOFF_FOLDER = '.handoff';
export const EVENTS_FOLDER = '.handoff/events';
export const ARCHIVE_FOLDER = '.handoff/archive';
/** The ids of an archiving that is under way. Half of a chain reads as another state, so it must be finished first. */
export const UNFINISHED_FILE = '.handoff/archive/unfinished.txt';
export const CONFIG_FILE = '.handoff/config.json';
export const RC_FILES = ['.handoffrc.json', '.handoffrc.yaml'] as const;
export const SCHEMA_FILE = '.handoff/schema.json';
export const HISTORY_FILE = '.handoff/HISTORY.md';
export const FRAGMENTS_FOLDER = '.handoff/history';
// These lie at the root or in any package below it.
export const OPENSPEC_FOLDER = 'openspec';
export const OPENSPEC_CONFIG_FILES = ['openspec/config.yaml', 'openspec/config.yml'];
export const SCHEMAS_FOLDER = 'openspec/schemas';
export const CHANGES_FOLDER = 'openspec/changes';
export const ARCHIVED_CHANGES_FOLDER = 'openspec/changes/archive';
export const PLAN_FILE = 'openspec/PLAN.md';
/** In the git directory that all worktrees share. */
export const RUNTIME_FOLDER = 'handoff-hooks';
export const SESSIONS_FOLDER = `${RUNTIME_FOLDER}/sessions`;

/** The pathspec for a glob at the root or in any folder. */
export function atAnyDepth(glob: string): string {
  return `:(glob)**/${glob}`;
}

export function isBatch(path: string): boolean {
  return /\.jsonl$/i.test(path);
}

export function isEventFile(path: string): boolean {
  return path.startsWith(`${EVENTS_FOLDER}/`) && isBatch(path);
}

export function isFragment(path: string): boolean {
  return (
    path.startsWith(`${FRAGMENTS_FOLDER}/`) && path.endsWith('.md') && !path.endsWith('/README.md')
  );
}

export function isHistoryFile(path: string): boolean {
  return path === HISTORY_FILE || isFragment(path);
}

/** Splits a path into its folder ('' at the root) and its name. */
export function splitPath(path: string): [folder: string, name: string] {
  const slash = path.lastIndexOf('/');
  return [path.slice(0, Math.max(slash, 0)), path.slice(slash + 1)];
}

/** Whether the file is an append-only list of events or history lines. */
export function holdsRecords(path: string): boolean {
  return isHistoryFile(path) || (isInHandoffFolder(path) && isBatch(path));
}

export function isInHandoffFolder(path: string): boolean {
  return path.startsWith(`${HANDOFF_FOLDER}/`);
}

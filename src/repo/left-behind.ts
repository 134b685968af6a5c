// What is under `.handoff/` on this disk, and would never reach the team.
import { join } from 'node:path';
import { EVENTS_FOLDER, HANDOFF_FOLDER, isEventFile } from '../core/layout.js';
import { isBeyondLink, statOf } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';
import { newAndChangedFiles, NEW_EVENT_FILE, type UncommittedFile } from './working-tree.js';

/** The history, its fragments and the snapshots. hooks/left-behind.sh has the same. */
const NOTES = /^\.handoff\/(?:HISTORY|HANDOFF-[^/]*|history\/[^/]*)\.md$/;

/** The event files that git ignores and does not track. */
export async function ignoredEventFiles(repo: Repository): Promise<string[]> {
  if (!repo.inGit) return [];
  const ignored = ['ls-files', '--others', '--ignored', '--exclude-standard', '-z'];
  return recordsOf(await repo.git([...ignored, '--', EVENTS_FOLDER]), '\0').filter(isEventFile);
}

/** A team may keep its events out of git on purpose, but a rule such as `*.jsonl` was written for other files. */
export async function adviceOnIgnoredEvents(repo: Repository): Promise<string | undefined> {
  if (!repo.inGit || isBeyondLink(repo.root, NEW_EVENT_FILE)) return undefined;
  const question = ['check-ignore', '--no-index', '--verbose', '-z', '--stdin'];
  const answer = await repo.askGit(question, { input: NEW_EVENT_FILE });
  const [source = '', line, pattern = '!'] = answer ? answer.split('\0') : [];
  const isMeant =
    pattern.startsWith('!') || /handoff/i.test(pattern) || source.includes(HANDOFF_FOLDER);
  if (isMeant) return undefined;
  return `${source}:${line}: the rule ${pattern} makes git ignore new events, so nobody else gets them; to share them, add the lines !/.handoff/ and !/.handoff/** at the end of .gitignore`;
}

/** A change to a note that git tracks is the user's own business. */
function isForTheTeam({ path, isNew, isIgnored }: UncommittedFile): boolean {
  if (isIgnored) return false;
  return isEventFile(path) || (isNew && NOTES.test(path));
}

/** The events that no commit has, and the new history files and snapshots. It also speaks of events that git ignores by accident. */
export async function filesLeftBehind(repo: Repository): Promise<string[]> {
  // A bare repository has no such folder, and no status.
  if (!statOf(join(repo.root, HANDOFF_FOLDER))) return [];
  const files = await newAndChangedFiles(repo, [HANDOFF_FOLDER]);
  if (files.some(({ path, isIgnored }) => isIgnored && isEventFile(path))) {
    const advice = await adviceOnIgnoredEvents(repo);
    if (advice) repo.listener.note(advice);
  }
  return files.filter(isForTheTeam).map(({ path }) => path);
}

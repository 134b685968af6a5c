// What is under `.handoff/` on this disk, and would never reach the team.
import { join } from 'node:path';
import { inChunks } from '../core/collections.js';
import { EVENTS_FOLDER, HANDOFF_FOLDER, HISTORY_FILE, isEventFile } from '../core/layout.js';
import { isBeyondLink, statOf } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';
import {
  ignoredAmong,
  newAndChangedFiles,
  NEW_EVENT_FILE,
  type UncommittedFile,
} from './working-tree.js';

/** The history, its fragments and the snapshots. hooks/left-behind.sh has the same. */
const NOTES = /^\.handoff\/(?:HISTORY|HANDOFF-[^/]*|history\/[^/]*)\.md$/;

const GENERATED_NAME = /\/\d{8}Z-[^/]*$/;

/** The event files that git ignores and does not track. */
export async function ignoredEventFiles(repo: Repository): Promise<string[]> {
  if (!repo.inGit) return [];
  const ignored = ['ls-files', '--others', '--ignored', '--exclude-standard', '-z'];
  return recordsOf(await repo.git([...ignored, '--', EVENTS_FOLDER]), '\0').filter(isEventFile);
}

export interface IgnoreRule {
  path: string;
  /** Such as `.gitignore:3`. */
  place: string;
  pattern: string;
  /** A team may keep its events out of git on purpose, but a rule such as `*.jsonl` or `*token*` was written for other files. */
  isMeant: boolean;
}

/** The rule that makes git ignore each of the paths, for those that have one. */
export async function ignoreRulesFor(
  repo: Repository,
  paths: readonly string[],
): Promise<IgnoreRule[]> {
  if (!repo.inGit || paths.some((path) => isBeyondLink(repo.root, path))) return [];
  const question = ['check-ignore', '--no-index', '--verbose', '-z', '--stdin'];
  const answer = await repo.askGit(question, { input: paths.join('\0') });
  const rules = inChunks(recordsOf(answer, '\0'), 4).map(
    ([source = '', line, pattern = '', path = '']) => ({
      path,
      place: `${source}:${line}`,
      pattern,
      isMeant: /handoff/i.test(pattern) || source.includes(HANDOFF_FOLDER),
    }),
  );
  return rules.filter(({ pattern }) => !pattern.startsWith('!'));
}

export function adviceOnRule({ place, pattern }: IgnoreRule, what: string): string {
  return `${place}: the rule ${pattern} makes git ignore ${what}, which nobody else then gets; to share the journal, add the lines !/.handoff/ and !/.handoff/** at the end of .gitignore`;
}

/** `ignored` are event files that git is known to ignore. One whose name a person chose may well be private. */
export async function adviceOnIgnoredEvents(
  repo: Repository,
  ignored: readonly string[] = [],
): Promise<string | undefined> {
  const batches = ignored.filter((path) => GENERATED_NAME.test(path));
  const history = statOf(join(repo.root, HISTORY_FILE))
    ? await ignoredAmong(repo, [HISTORY_FILE])
    : [];
  const rules = await ignoreRulesFor(repo, [NEW_EVENT_FILE, ...batches, ...history]);
  const rule = rules.find(({ isMeant }) => !isMeant);
  if (!rule) return undefined;
  if (rule.path === HISTORY_FILE) return adviceOnRule(rule, HISTORY_FILE);
  return adviceOnRule(
    rule,
    rule.path === NEW_EVENT_FILE ? 'new events' : `the events in ${rule.path}`,
  );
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
  const ignored = files.filter(({ path, isIgnored }) => isIgnored && isEventFile(path));
  if (ignored.length > 0) {
    const advice = await adviceOnIgnoredEvents(
      repo,
      ignored.map(({ path }) => path),
    );
    if (advice) repo.listener.note(advice);
  }
  return files.filter(isForTheTeam).map(({ path }) => path);
}

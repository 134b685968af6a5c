import { readPlainFile } from './files.js';
import { recordsOf } from './git.js';
import { commitOf } from './refs.js';
import type { Repository } from './repository.js';

export interface FileChange {
  path: string;
  /** The file's object id in each parent that has it. */
  before: string[];
  /** Undefined if it was removed. */
  after: string | undefined;
}

export interface Commit {
  oid: string;
  parents: string[];
  date: Date;
  message: string;
  /** With `--raw`; for a merge, only the files that differ from every parent's. */
  files: FileChange[];
}

/** For `readCommits`: every commit that is no merge, with its files. */
export const EACH_EDIT = ['--no-merges', '--full-history', '--raw'];

/** Overrides the settings by which a user's config could change what `git log` prints. */
const PLAIN_OUTPUT = [
  '-z',
  '--no-show-signature',
  '--no-notes',
  '--no-color',
  '--no-follow',
  '--no-renames',
  '--no-relative',
  '--no-abbrev',
  '--root',
  '--encoding=UTF-8',
];

/** A raw record is `:<modes> <object id in each parent> <object id> <status>`, with zeros for a side that lacks the file. */
function fileChange(record: string, path: string): FileChange {
  const fields = record.split(' ').filter((field) => field.length >= 40);
  const oids = fields.map((oid) => (/^0+$/.test(oid) ? undefined : oid));
  const after = oids.pop();
  return { path, after, before: oids.filter((oid) => oid !== undefined) };
}

const FORMAT = '--format=%H %ct %P%n%B';

function parseCommit(record: string): Commit {
  const endOfHeader = record.indexOf('\n');
  const [oid = '', seconds, ...parents] = record.slice(0, endOfHeader).trim().split(' ');
  const date = new Date(Number(seconds) * 1000);
  return { oid, parents, date, message: record.slice(endOfHeader + 1), files: [] };
}

function parseCommits(repo: Repository, output: string): Commit[] {
  const commits: Commit[] = [];
  const records = output.split('\0').values();
  for (const record of records) {
    if (/^\n?:/.test(record)) {
      const path = repo.fromTop(records.next().value ?? '');
      commits.at(-1)?.files.push(fileChange(record, path));
    } else if (record.trim()) {
      commits.push(parseCommit(record.trimStart()));
    }
  }
  return commits;
}

/** The commits that `git log <options> <revisions> -- <paths>` lists, parents first. */
export async function readCommits(
  repo: Repository,
  options: readonly string[],
  revisions: readonly string[],
  paths: readonly string[],
  variables: Record<string, string> = {},
): Promise<Commit[]> {
  const log = ['log', ...PLAIN_OUTPUT, '--topo-order', '--reverse', FORMAT];
  // A push and a clone ignore replace refs, so they must hide no commit from us either.
  const env = { ...variables, GIT_NO_REPLACE_OBJECTS: '1' };
  return parseCommits(
    repo,
    await repo.git([...log, ...options, ...revisions, '--', ...paths], { env }),
  );
}

/** Each commit with the files under `path` in which it differs from the base paired with it. One process serves them all. */
export async function diffCommits(
  repo: Repository,
  pairs: readonly { commit: string; base: string }[],
  path: string,
): Promise<Commit[]> {
  if (pairs.length === 0) return [];
  const input = pairs.map(({ commit, base }) => `${commit} ${base}\n`).join('');
  const diff = ['diff-tree', '--stdin', '-r', '--raw', ...PLAIN_OUTPUT, FORMAT, '--', path];
  return parseCommits(repo, await repo.git(diff, { input }));
}

export async function pathsChangedBetween(
  repo: Repository,
  from: string,
  to: string,
): Promise<string[]> {
  const output = await repo.git([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--no-renames',
    from,
    to,
    '--',
  ]);
  return recordsOf(output, '\0').map((path) => repo.fromTop(path));
}

/** Each commit that `tips` have and `excluded` lacks, with its parents. Parents come first. */
export async function commitGraph(
  repo: Repository,
  tips: readonly string[],
  excluded: readonly string[],
): Promise<Map<string, string[]>> {
  if (tips.length === 0) return new Map();
  const input = `${[...tips, ...excluded.map((commit) => `^${commit}`)].join('\n')}\n`;
  const output = await repo.git(['rev-list', '--topo-order', '--reverse', '--parents', '--stdin'], {
    input,
  });
  const graph = new Map<string, string[]>();
  for (const line of recordsOf(output)) {
    const [commit = '', ...parents] = line.split(' ');
    graph.set(commit, parents);
  }
  return graph;
}

/** The newest commit of `HEAD` that added or removed `text` in the file. */
export async function commitThatChanged(
  repo: Repository,
  path: string,
  text: string,
): Promise<string | undefined> {
  if (!(await commitOf(repo, 'HEAD'))) return undefined;
  // With `-1` git would pick the file's last commit before it looks for the text, as the list is reversed.
  const commits = await readCommits(repo, [`-S${text}`], ['HEAD'], [path]);
  return commits.at(-1)?.oid;
}

/** The commits, reachable from anything, that brought in or replaced this content of a file. */
export async function commitsWithContent(
  repo: Repository,
  path: string,
  content: Buffer,
): Promise<string[]> {
  const blob = await repo.git(['hash-object', '--no-filters', '--stdin'], { input: content });
  const fetched = repo.state('FETCH_HEAD').map((line) => line.split('\t')[0] ?? '');
  const options = [
    '--ignore-missing',
    '--full-history',
    '--diff-merges=separate',
    '--raw',
    `--find-object=${blob}`,
  ];
  const commits = await readCommits(repo, options, ['--all', '--reflog', ...fetched], [path]);
  return commits.map(({ oid }) => oid);
}

/** The parents that are not themselves among `commits`. */
export function boundaryOf(commits: readonly Commit[]): string[] {
  const inside = new Set(commits.map(({ oid }) => oid));
  return [...new Set(commits.flatMap(({ parents }) => parents))].filter((oid) => !inside.has(oid));
}

export async function mergeBases(repo: Repository, ...commits: string[]): Promise<string[]> {
  return recordsOf(await repo.askGit(['merge-base', '--all', ...commits]));
}

export async function isAncestor(
  repo: Repository,
  commit: string,
  descendant: string,
): Promise<boolean> {
  return (await repo.askGit(['merge-base', '--is-ancestor', commit, descendant])) !== undefined;
}

/** Whether any of `tips` has the commit in its history. */
export async function isInAnyOf(
  repo: Repository,
  commit: string,
  tips: readonly string[],
): Promise<boolean> {
  for (const tip of tips) {
    if (await isAncestor(repo, commit, tip)) return true;
  }
  return false;
}

/** The commits at which a shallow clone's history is cut off. They only seem to add all their files. */
export function shallowCommits(repo: Repository): Set<string> {
  return new Set(
    readPlainFile(repo.gitFolders.common, 'shallow')?.toString().split('\n').filter(Boolean),
  );
}

/** Every version, before and after, of the files that the commit changes. */
export function blobsOf({ files }: Commit): string[] {
  return files.flatMap(({ before, after }) => (after ? [...before, after] : before));
}

/** Whether any file under `path` in the revision has this text, which stays off the command line. */
export async function holdsText(
  repo: Repository,
  revision: string,
  path: string,
  text: string,
): Promise<boolean> {
  return (
    (await repo.askGit(['grep', '-qF', '-f', '-', revision, '--', path], { input: text })) !==
    undefined
  );
}

/** Every file under `path` in a commit, as if it had added them all. */
export async function filesIn(
  repo: Repository,
  commit: string,
  path: string,
): Promise<FileChange[]> {
  const listing = await repo.git(['ls-tree', '-r', '-z', commit, '--', path]);
  const files = [...listing.matchAll(/(?:^|\0)\d+ blob (\w+)\t([^\0]+)/g)];
  return files.map(([, after, file = '']) => ({ path: file, before: [], after }));
}

/** The files that `HEAD` has changed since it parted from all of `bases`. None if they share no history. */
export async function pathsChangedSinceFork(
  repo: Repository,
  bases: readonly string[],
): Promise<string[]> {
  const [fork] = bases.length > 0 ? await mergeBases(repo, 'HEAD', ...bases) : [];
  return fork ? pathsChangedBetween(repo, fork, 'HEAD') : [];
}

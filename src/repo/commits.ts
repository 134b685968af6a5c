import { readPlainFile } from './files.js';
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

/** Overrides the settings by which a user's config could change what `git log` prints. */
const PLAIN_OUTPUT = [
  '-z',
  '--no-show-signature',
  '--no-notes',
  '--no-color',
  '--no-follow',
  '--no-renames',
  '--no-abbrev',
  '--root',
  '--encoding=UTF-8',
];

function fileChange(record: string, path: string): FileChange {
  const oids = record
    .split(' ')
    .filter((field) => field.length >= 40)
    .map((oid) => (/^0+$/.test(oid) ? undefined : oid));
  return { path, after: oids.pop(), before: oids.filter((oid) => oid !== undefined) };
}

const FORMAT = '--format=%H %ct %P%n%B';

function parseCommits(output: string): Commit[] {
  const commits: Commit[] = [];
  const records = output.split('\0').values();
  for (const record of records) {
    if (/^\n?:/.test(record)) {
      commits.at(-1)?.files.push(fileChange(record, records.next().value ?? ''));
    } else if (record.trim()) {
      const text = record.trimStart();
      const end = text.indexOf('\n');
      const [oid = '', seconds, ...parents] = text.slice(0, end).trim().split(' ');
      commits.push({
        oid,
        parents,
        date: new Date(Number(seconds) * 1000),
        message: text.slice(end + 1),
        files: [],
      });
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
): Promise<Commit[]> {
  return parseCommits(
    // A push and a clone ignore replace refs, so they must hide no commit from us either.
    await repo.git(
      [
        'log',
        ...PLAIN_OUTPUT,
        '--topo-order',
        '--reverse',
        FORMAT,
        ...options,
        ...revisions,
        '--',
        ...paths,
      ],
      { env: { GIT_NO_REPLACE_OBJECTS: '1' } },
    ),
  );
}

/** Each commit with the files under `path` in which it differs from the base paired with it. One process serves them all. */
export async function diffCommits(
  repo: Repository,
  pairs: readonly (readonly [commit: string, base: string])[],
  path: string,
): Promise<Commit[]> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  return input
    ? parseCommits(
        await repo.git(
          ['diff-tree', '--stdin', '-r', '--raw', ...PLAIN_OUTPUT, FORMAT, '--', path],
          { input },
        ),
      )
    : [];
}

/** The parents that are not themselves among `commits`. */
export function boundaryOf(commits: readonly Commit[]): string[] {
  const inside = new Set(commits.map(({ oid }) => oid));
  return [...new Set(commits.flatMap(({ parents }) => parents))].filter((oid) => !inside.has(oid));
}

export async function mergeBases(repo: Repository, ...commits: string[]): Promise<string[]> {
  return (await repo.ask(['merge-base', '--all', ...commits]))?.split('\n') ?? [];
}

export async function isAncestor(
  repo: Repository,
  commit: string,
  descendant: string,
): Promise<boolean> {
  return (await repo.ask(['merge-base', '--is-ancestor', commit, descendant])) !== undefined;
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
    (await repo.ask(['grep', '-qF', '-f', '-', revision, '--', path], { input: text })) !==
    undefined
  );
}

// A partial clone lacks old files, and git would fetch each one that is asked for on its own.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { HANDOFF_FILE, HANDOFF_FOLDER } from '../core/layout.js';
import { configKeys } from './config.js';
import { unlessMissing } from './files.js';
import { recordsOf } from './git.js';
import type { Repository } from './repository.js';

const partialClones = new WeakMap<Repository, boolean>();

/** Git marks each pack that came with a promise of more. */
export function isPartialClone(repo: Repository): boolean {
  let isPartial = partialClones.get(repo);
  if (isPartial === undefined) {
    const packs = unlessMissing(() => readdirSync(join(repo.gitFolders.common, 'objects/pack')));
    isPartial = packs?.some((name) => name.endsWith('.promisor')) ?? false;
    partialClones.set(repo, isPartial);
  }
  return isPartial;
}

/** The usual filters, `blob:none` and `blob:limit`, leave out only files. */
export async function mayLackTrees(repo: Repository): Promise<boolean> {
  if (!isPartialClone(repo)) return false;
  const filters = await repo.askGit([
    'config',
    '--get-regexp',
    '^remote\\..*\\.partialclonefilter$',
  ]);
  return recordsOf(filters).some((setting) => !setting.includes(' blob:'));
}

/** Those of the blobs that this clone lacks. Asking fetches nothing. */
export async function missingBlobs(repo: Repository, oids: readonly string[]): Promise<string[]> {
  if (oids.length === 0 || !isPartialClone(repo)) return [];
  const question = ['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const answer = await repo.git(question, { input: `${oids.join('\n')}\n` });
  const present = new Set(answer.split(/\s+/));
  return [...new Set(oids)].filter((oid) => !present.has(oid));
}

/** The same request that git makes for a missing object, but for all of them at once. */
async function fetchObjects(repo: Repository, oids: readonly string[]): Promise<void> {
  if (oids.length === 0) return;
  const [key] = await configKeys(repo, '^remote\\..*\\.promisor$');
  const remote = key?.slice('remote.'.length, -'.promisor'.length) ?? 'origin';
  const quietly = ['--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--no-auto-gc'];
  // If this fails, reading the object tries each promising remote, and reports git's message.
  await repo.tryGit(
    [
      '-c',
      'fetch.negotiationAlgorithm=noop',
      'fetch',
      remote,
      ...quietly,
      '--filter=blob:none',
      '--stdin',
    ],
    {
      input: `${oids.join('\n')}\n`,
    },
  );
}

export async function fetchMissing(repo: Repository, oids: readonly string[]): Promise<void> {
  await fetchObjects(repo, await missingBlobs(repo, oids));
}

/** Fetches, in one batch, what this clone lacks of one revision's journal. */
export async function fetchJournalOf(repo: Repository, revision: string): Promise<void> {
  const listing = await repo.git([
    'ls-tree',
    '-r',
    '-z',
    revision,
    '--',
    HANDOFF_FOLDER,
    HANDOFF_FILE,
  ]);
  const oids = [...listing.matchAll(/(?:^|\0)\d+ blob (\w+)\t/g)].map(([, oid = '']) => oid);
  await fetchMissing(repo, oids);
}

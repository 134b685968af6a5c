// Where a clone's past ends. A commit there only seems to add all its files.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Commit, readCommits, shallowCommits } from './commits.js';
import { recordsOf } from './git.js';
import { isPartialClone, missingObjects } from './partial-clone.js';
import type { Repository } from './repository.js';

/** A clone that lacks old trees has those of its newest commits at most. */
const COMMITS_LOOKED_AT = 1000;

/** The commits whose parent's tree a hook may not read, because git would fetch it, and then each older one. */
async function commitsAfterMissingTrees(
  repo: Repository,
  revisions: readonly string[],
): Promise<string[]> {
  if (!repo.isInHook || !isPartialClone(repo)) return [];
  const listing = ['rev-list', `--max-count=${COMMITS_LOOKED_AT}`, '--boundary'];
  const format = ['--no-commit-header', '--format=%H %T %P'];
  const output = await repo.git([...listing, ...format, ...revisions, '--']);
  const commits = recordsOf(output).map((line) => {
    const [oid = '', tree = '', ...parents] = line.trim().split(' ');
    return { oid, tree, parents };
  });
  const trees = commits.map(({ tree }) => tree);
  const missing = new Set(await missingObjects(repo, trees));
  if (missing.size === 0) return [];
  const whole = commits.filter(({ tree }) => !missing.has(tree));
  const readable = new Set(whole.map(({ oid }) => oid));
  return whole
    .filter(({ parents }) => parents.some((parent) => !readable.has(parent)))
    .map(({ oid }) => oid);
}

/** Those of a shallow clone, and in a hook those of a clone without trees. */
export async function cutOffCommits(
  repo: Repository,
  revisions: readonly string[],
): Promise<Set<string>> {
  return new Set([...shallowCommits(repo), ...(await commitsAfterMissingTrees(repo, revisions))]);
}

/** Like `readCommits`, but a hook fetches no tree for it: git is told that the clone is shallow where its trees end. */
export async function readCommitsInSight(
  repo: Repository,
  options: readonly string[],
  revisions: readonly string[],
  paths: readonly string[],
): Promise<Commit[]> {
  const cutOff = await cutOffCommits(repo, revisions);
  const gitKnowsThem = cutOff.size === shallowCommits(repo).size;
  if (gitKnowsThem) return readCommits(repo, options, revisions, paths);
  const folder = mkdtempSync(join(tmpdir(), 'handoff-hooks-'));
  try {
    const file = join(folder, 'shallow');
    writeFileSync(file, `${[...cutOff].join('\n')}\n`);
    return await readCommits(repo, options, revisions, paths, { GIT_SHALLOW_FILE: file });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

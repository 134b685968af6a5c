import { inChunks, mapInChunks } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE, HANDOFF_FOLDER, isInHandoffFolder } from '../core/layout.js';
import { hasHandoffFolder, ignoreUnreadable } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { plainTextOf } from '../render/escape.js';
import { originOf } from '../render/freshness.js';
import { blobsOf, type Commit, holdsText } from '../repo/commits.js';
import { fetchMissing } from '../repo/partial-clone.js';
import type { Repository } from '../repo/repository.js';
import { pastSnapshot, readBlob } from '../repo/tree.js';
import { describeSecret, findSecrets, type Secret } from '../secrets/scan.js';
import { additionOf, type Edit, editOf, mayAddSecret, newSecretsIn } from './new-secrets.js';

const COMMITS_AT_ONCE = 100;
/** Each may bring two versions of a history of many megabytes. */
const COMMITS_IN_MEMORY = 4;

export interface PushedSecret {
  commit: string;
  finding: Finding;
}

async function blobOrNothing(
  repo: Repository,
  oid: string | undefined,
  path: string,
): Promise<Buffer | undefined> {
  return oid ? readBlob(repo, oid, path).catch(ignoreUnreadable) : undefined;
}

function editsOf(repo: Repository, { files }: Commit): Promise<Edit[]> {
  const scanned = files.filter(({ path }) => isInHandoffFolder(path));
  return mapInChunks(scanned, 512, ({ path, before, after }) => {
    const versions = [after, ...before].map((oid) => blobOrNothing(repo, oid, path));
    return editOf(repo, path, versions);
  });
}

async function secretsInJournals(
  repo: Repository,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<PushedSecret[]> {
  const additions = await mapInChunks(commits, COMMITS_IN_MEMORY, async (commit) =>
    (await editsOf(repo, commit)).map(additionOf),
  );
  if (!(await mayAddSecret(additions.flat(), allowed))) return [];
  const secrets: PushedSecret[] = [];
  for (const commit of commits) {
    for (const finding of await newSecretsIn(await editsOf(repo, commit), allowed))
      secrets.push({ commit: commit.oid, finding });
  }
  return secrets;
}

/** The users' text in HANDOFF.md. An agent that is asked for a handoff may well write the whole file. */
export function textInRender(bytes: Buffer | undefined): string {
  const markdown = textOf(bytes);
  return originOf(markdown) === 'hand-written' ? markdown : plainTextOf(markdown);
}

/** A secret that the commit's journal has too, or that a parent's render had, is judged there. */
async function isJudgedElsewhere(
  repo: Repository,
  { oid, files }: Commit,
  secret: Secret,
): Promise<boolean> {
  // The render cuts long text short.
  const value = secret.value.replace(/….*/s, '');
  for (const earlier of files.find(({ path }) => path === HANDOFF_FILE)?.before ?? []) {
    if (textInRender(await blobOrNothing(repo, earlier, HANDOFF_FILE)).includes(value)) return true;
  }
  return holdsText(repo, oid, HANDOFF_FOLDER, JSON.stringify(value).slice(1, -1));
}

/** The commit's render, with the lines that a parent's had left blank. The helper's is scanned whole, since a secret there may span lines. */
async function newTextInRender(repo: Repository, { oid: commit, files }: Commit): Promise<string> {
  const { before = [], after } = files.find(({ path }) => path === HANDOFF_FILE) ?? {};
  const [now, ...earlier] = await Promise.all(
    [after, ...before].map((oid) => blobOrNothing(repo, oid, HANDOFF_FILE)),
  );
  const origin = originOf(textOf(now));
  const isForeign =
    origin === 'hand-written' && !(await hasHandoffFolder(pastSnapshot(repo, commit)));
  if (isForeign) return '';
  if (origin !== 'generated') return textInRender(now);
  const old = new Set(earlier.flatMap((bytes) => splitLines(textOf(bytes))));
  const lines = splitLines(textOf(now)).map((line) => (old.has(line) ? '' : line));
  return plainTextOf(lines.join('\n'));
}

/** A stale render can hold a secret whose event was never committed. */
async function secretsInRenders(
  repo: Repository,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<PushedSecret[]> {
  const texts = await Promise.all(commits.map((commit) => newTextInRender(repo, commit)));
  const found = new Map<Commit, PushedSecret>();
  for (const secret of await findSecrets(texts, allowed)) {
    const commit = commits[secret.index] as Commit;
    if (found.has(commit) || (await isJudgedElsewhere(repo, commit, secret))) continue;
    const [textBefore = ''] = texts[secret.index]?.split(secret.value, 1) ?? [];
    const line = splitLines(textBefore).length;
    found.set(commit, {
      commit: commit.oid,
      finding: { rule: 'secret', path: HANDOFF_FILE, line, ...describeSecret(secret) },
    });
  }
  return [...found.values()];
}

/** The secrets that any of the commits brings in, even if a later one takes them out again. */
export async function secretsIn(
  repo: Repository,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<PushedSecret[]> {
  await fetchMissing(repo, commits.flatMap(blobsOf));
  const secrets: PushedSecret[] = [];
  for (const [index, some] of inChunks(commits, COMMITS_AT_ONCE).entries()) {
    repo.listener.progress(`scanning commit ${index * COMMITS_AT_ONCE + 1} of ${commits.length}`);
    secrets.push(...(await secretsInJournals(repo, some, allowed)));
    secrets.push(...(await secretsInRenders(repo, some, allowed)));
  }
  return secrets;
}

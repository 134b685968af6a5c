import { mapInBatches } from '../core/collections.js';
import type { Finding } from '../core/findings.js';
import { HANDOFF_FILE, HANDOFF_FOLDER } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import { splitLines, textOf } from '../core/text.js';
import { originOf } from '../render/freshness.js';
import type { Commit } from '../repo/commits.js';
import type { Repository } from '../repo/repository.js';
import { readBlob } from '../repo/tree.js';
import { describeSecret, findSecrets } from '../secrets/scan.js';
import { type Edit, mayHoldRecords, newSecrets } from './new-secrets.js';

const COMMITS_AT_ONCE = 100;

function editsOf(repo: Repository, { files }: Commit): Promise<Edit[]> {
  return mapInBatches(
    files.filter(({ path }) => mayHoldRecords(path)),
    512,
    async ({ path, before, after }) => {
      const [now, ...earlier] = await Promise.all(
        [after, ...before].map(async (oid) =>
          oid ? readBlob(repo, oid, path).catch(ignoreUnreadable) : undefined,
        ),
      );
      return { path, after: now, before: earlier.filter((bytes) => bytes !== undefined) };
    },
  );
}

/** A stale render can hold a secret whose event was never committed. One that the journal has too, or a parent had, is judged there. */
async function secretsInRenders(
  repo: Repository,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<Finding[][]> {
  const renders = await Promise.all(
    commits.map(async ({ files }) => {
      const oid = files.find(({ path }) => path === HANDOFF_FILE)?.after;
      return textOf(
        oid ? await readBlob(repo, oid, HANDOFF_FILE).catch(ignoreUnreadable) : undefined,
      );
    }),
  );
  const findings = commits.map((): Finding[] => []);
  for (const secret of await findSecrets(renders, allowed)) {
    const [{ oid, parents }, text] = [commits[secret.index] as Commit, renders[secret.index] ?? ''];
    // The render may have escaped or cut it, so only its longest plain run is looked for.
    const input = secret.value.split(/[^\w-]/).sort((a, b) => b.length - a.length)[0];
    const isIn = async (revisions: string[], path: string): Promise<boolean> =>
      (await repo.ask(['grep', '-qF', '-f', '-', ...revisions, '--', path], { input })) !==
      undefined;
    if (
      originOf(text) === 'hand-written' ||
      (await isIn([oid], HANDOFF_FOLDER)) ||
      (parents.length > 0 && (await isIn(parents, HANDOFF_FILE)))
    )
      continue;
    findings[secret.index] = [
      {
        rule: 'secret',
        path: HANDOFF_FILE,
        line: splitLines(text.slice(0, text.indexOf(secret.value))).length,
        message: describeSecret(secret),
      },
    ];
  }
  return findings;
}

/** The secrets that any of the commits brings in, even if a later one takes them out again. */
export async function secretsIn(
  repo: Repository,
  commits: readonly Commit[],
  allowed: string[] | undefined,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (let start = 0; start < commits.length; start += COMMITS_AT_ONCE) {
    repo.listener.progress(`scanning commit ${start + 1} of ${commits.length}`);
    const some = commits.slice(start, start + COMMITS_AT_ONCE);
    const [inRecords, inRenders] = [
      await newSecrets(await Promise.all(some.map((commit) => editsOf(repo, commit))), allowed),
      await secretsInRenders(repo, some, allowed),
    ];
    some.forEach(({ oid }, index) => {
      const where = `commit ${oid.slice(0, 12)}, which \`git rebase -i\` can rewrite, holds`;
      for (const secret of [...(inRecords[index] ?? []), ...(inRenders[index] ?? [])])
        findings.push({ ...secret, message: `${where} ${secret.message}` });
    });
  }
  return findings;
}

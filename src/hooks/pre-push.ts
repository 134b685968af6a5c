import { readFileSync } from 'node:fs';
import { errorMessage } from '../core/errors.js';
import { HANDOFF_FOLDER } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import { listSome } from '../core/text.js';
import { checkRange } from '../checks/commit-range.js';
import { branchOfRef, commitOf } from '../repo/head.js';
import { remotesFor } from '../repo/remotes.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { uncommittedEventFiles } from '../repo/working-tree.js';
import { printVerdict } from '../terminal/findings.js';
import { note } from '../terminal/output.js';
import { DONE, STOP } from '../core/hook-table.js';

async function hasHandoffFolder(repo: Repository, revision: string): Promise<boolean> {
  return (
    (await treeSnapshot(repo, revision).version(HANDOFF_FOLDER).catch(ignoreUnreadable)) !==
    undefined
  );
}

/** Git gives one line for each ref: `<local ref> <local id> <remote ref> <remote id>`, with zeros for a side that has none. */
export default async function prePush(
  repo: Repository,
  [destination = '', url = '']: readonly string[],
): Promise<number> {
  const updates = readFileSync(0, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').slice(-3));
  // This only serves a remark, so a damaged index must not stop the push.
  const uncommitted = uncommittedEventFiles(repo).catch((error: unknown) => {
    note(errorMessage(error));
    return [];
  });
  const remotes = await remotesFor(repo, destination, url);
  const remoteBranches = remotes.map((remote) => `--remotes=${remote}/*`);
  const judged = new Set<string>();
  const refused: string[] = [];
  for (const [local = '', ref = '', old = ''] of updates) {
    // A deletion, a tag of a blob and a remote tip that was never fetched all resolve to no commit.
    const [tip, remoteTip] = await Promise.all([commitOf(repo, local), commitOf(repo, old)]);
    if (!tip || judged.has(`${tip} ${remoteTip}`)) continue;
    judged.add(`${tip} ${remoteTip}`);
    const branch = branchOfRef(ref);
    if (branch && !remoteTip && /[^0]/.test(old) && (await hasHandoffFolder(repo, tip))) {
      note(
        `${branch} has commits on the remote that were never fetched, so the events that a forced push drops cannot be checked; \`git fetch\` first to keep them`,
      );
    }
    const otherBranches = remotes.flatMap((remote) => [
      `--exclude=${remote}/${branch}`,
      `--exclude=${remote}/HEAD`,
      `--remotes=${remote}/*`,
    ]);
    const replaces = branch && remoteTip ? { commit: remoteTip, otherBranches } : undefined;
    const verdict = await checkRange(repo, {
      tip,
      isPush: true,
      published: [...remoteBranches, ...(remoteTip ? [remoteTip] : [])],
      replaces,
    });
    await printVerdict('stderr', verdict);
    if (verdict.errors.length > 0) refused.push(ref.replace(/^refs\/(?:heads|tags)\//, ''));
  }
  const left = await uncommitted;
  if (left.length > 0 && (await hasHandoffFolder(repo, 'HEAD')))
    note(
      `uncommitted events stay behind: ${listSome(left)}; \`git handoff sync --commit\` commits them`,
    );
  if (refused.length > 0)
    note(`push of ${listSome(refused)} refused: mend the above and push again`);
  return refused.length > 0 ? STOP : DONE;
}

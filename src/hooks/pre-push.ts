import { readFileSync } from 'node:fs';
import { DONE, STOP } from '../core/hook-table.js';
import { isEventFile } from '../core/layout.js';
import { listSome } from '../core/text.js';
import { beforePush, type RefUpdate } from '../operations/before-push.js';
import type { Repository } from '../repo/repository.js';
import { printVerdict } from '../terminal/findings.js';
import { note } from '../terminal/output.js';

/** Git gives `<local ref> <local id> <remote ref> <remote id>`, with zeros for a side that has none. The first may hold spaces. */
function parseUpdate(line: string): RefUpdate {
  const [localId = '', ref = '', remoteId = ''] = line.split(' ').slice(-3);
  const unlessZeros = (id: string): string | undefined => (/[^0]/.test(id) ? id : undefined);
  return { ref, localId: unlessZeros(localId), remoteId: unlessZeros(remoteId) };
}

export default async function prePush(
  repo: Repository,
  [destination = '', url = '']: readonly string[],
): Promise<number> {
  const updates = readFileSync(0, 'utf8').split('\n').filter(Boolean).map(parseUpdate);
  const { verdicts, unfetched, uncommitted } = await beforePush(repo, {
    destination,
    url,
    updates,
  });
  for (const verdict of verdicts) printVerdict('stderr', verdict);
  for (const branch of unfetched) {
    note(
      `${branch} has commits on the remote that were never fetched, so the events that a forced push drops cannot be checked; \`git fetch\` first to keep them`,
    );
  }
  if (uncommitted.length > 0) {
    const what = uncommitted.every(isEventFile) ? 'events' : 'files';
    note(
      `uncommitted ${what} stay behind: ${listSome(uncommitted)}; \`git handoff sync --commit\` commits them`,
    );
  }
  const refused = verdicts.filter(({ errors }) => errors.length > 0);
  if (refused.length === 0) return DONE;
  const names = refused.map(({ ref }) => ref.replace(/^refs\/(?:heads|tags)\//, ''));
  note(`push of ${listSome(names)} refused: mend the above and push again`);
  return STOP;
}

import { groupBy } from '../core/collections.js';
import { isEventFile } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import { hasNulBytes, joinRawLines, lineEndingOf, rawLinesOf, rawLineText } from '../core/text.js';
import { isConflictMarker, tornLineOf } from '../journal/parse.js';
import { readCondensedJournal } from '../store/read-journal.js';
import type { Finding } from '../core/findings.js';
import { identify } from '../journal/identity.js';
import { rewriteLines } from '../repo/line-files.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { refuseSparseJournal, workingSnapshot } from '../repo/working-tree.js';
import { dropByteOrderMarks, lineForHelper } from './for-the-helper.js';

/** The file without its torn last line, conflict markers and `copies`, which are line numbers in these very bytes. */
async function mendedBatch(
  repo: Repository,
  path: string,
  bytes: Buffer,
  copies: ReadonlySet<number>,
  done: string[],
): Promise<Buffer | undefined> {
  const raws = rawLinesOf(bytes);
  const tornLine = tornLineOf(raws.map(rawLineText), bytes.at(-1) === 0x0a);
  const doneBefore = done.length;
  const kept: string[] = [];
  for (const [index, raw] of raws.entries()) {
    const line = index + 1;
    if (line === tornLine) {
      const copy = await saveCopy(repo, path, Buffer.from(raw, 'latin1'));
      done.push(`${path}:${line}: moved the torn line to ${copy}`);
    } else if (copies.has(line)) {
      done.push(`${path}:${line}: dropped a duplicate`);
    } else if (isConflictMarker(raw)) {
      done.push(`${path}:${line}: dropped a conflict marker`);
    } else {
      const readable = await lineForHelper(raw);
      if (readable !== raw) done.push(`${path}:${line}: made it readable for the Python helper`);
      kept.push(readable);
    }
  }
  if (done.length === doneBefore) return bytes;
  return kept.length > 0 ? joinRawLines(kept, lineEndingOf(bytes)) : undefined;
}

/** The lines that still hold the event which was found to be a copy there. The file may have changed since. */
function confirmedCopies(bytes: Buffer, findings: readonly Finding[]): Set<number> {
  const lines = rawLinesOf(bytes);
  const isStillThere = ({ line, subject }: Finding): boolean =>
    identify(rawLineText(lines[line - 1] ?? '')).id === subject;
  const copies = findings.filter(
    (finding) => finding.rule === 'duplicate' && isStillThere(finding),
  );
  return new Set(copies.map(({ line }) => line));
}

/** Mends what needs no judgement in the working tree's event files, and says what it did. No event's value changes. */
export async function mendBatches(
  repo: LockedRepository,
  conflicted: ReadonlySet<string>,
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  const { findings } = await readCondensedJournal(repo, working);
  const inEventFiles = findings.filter(({ path }) => isEventFile(path) && !conflicted.has(path));
  if (inEventFiles.some(({ rule }) => rule === 'invalid' || rule === 'duplicate'))
    await refuseSparseJournal(repo, 'its events were not mended');
  const done = await dropByteOrderMarks(repo, working);
  for (const [path, inFile] of groupBy(inEventFiles, (finding) => finding.path)) {
    const readable = await working.read(path).catch(ignoreUnreadable);
    if (!readable || hasNulBytes(readable)) continue;
    await rewriteLines(repo, path, (bytes) =>
      mendedBatch(repo, path, bytes, confirmedCopies(bytes, inFile), done),
    );
  }
  return done;
}

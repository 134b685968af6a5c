import { groupBy } from '../core/collections.js';
import { isEventFile } from '../core/layout.js';
import { ignoreUnreadable } from '../core/snapshot.js';
import {
  hasNulBytes,
  joinRawLines,
  lineEndingOf,
  rawLinesOf,
  rawLineText,
  withoutRawBom,
} from '../core/text.js';
import { isConflictMarker, tornLineOf } from '../journal/parse.js';
import { readJournal } from '../read/journal.js';
import { replaceFile } from '../repo/files.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved.js';
import { workingSnapshot } from '../repo/working-tree.js';

/** The UTF-8 of what the Python helper takes for a line break, and the JSON escape that means the same. */
const ESCAPES: Record<string, string> = {
  '\xe2\x80\xa8': '\\u2028',
  '\xe2\x80\xa9': '\\u2029',
  '\xc2\x85': '\\u0085',
};

function forTheHelper(raw: string): string {
  return withoutRawBom(raw).replace(
    /\xe2\x80[\xa8\xa9]|\xc2\x85/g,
    (bytes) => ESCAPES[bytes] ?? bytes,
  );
}

/** Mends what needs no judgement in the working tree's event files, and says what it did. No event's value changes. */
export async function mendBatches(
  repo: Repository,
  conflicted: ReadonlySet<string>,
): Promise<string[]> {
  const working = await workingSnapshot(repo);
  const { findings } = await readJournal(repo, working);
  const done: string[] = [];
  for (const [path, inFile] of groupBy(
    findings.filter((finding) => isEventFile(finding.path)),
    (finding) => finding.path,
  )) {
    const bytes = await working.read(path).catch(ignoreUnreadable);
    if (!bytes || hasNulBytes(bytes) || conflicted.has(path)) continue;
    const raws = rawLinesOf(bytes);
    const torn = tornLineOf(raws.map(rawLineText), bytes.at(-1) === 0x0a);
    const copies = new Set(
      inFile.filter(({ rule }) => rule === 'duplicate').map(({ line }) => line),
    );
    const before = done.length;
    const kept: string[] = [];
    for (const [index, raw] of raws.entries()) {
      const place = `${path}:${index + 1}`;
      if (index + 1 === torn)
        done.push(
          `${place}: moved the torn line to ${await saveCopy(repo, path, Buffer.from(raw, 'latin1'))}`,
        );
      else if (copies.has(index + 1)) done.push(`${place}: dropped a duplicate`);
      else if (isConflictMarker(raw)) done.push(`${place}: dropped a conflict marker`);
      else if (kept[kept.push(forTheHelper(raw)) - 1] !== raw)
        done.push(`${place}: made it readable for the Python helper`);
    }
    if (done.length > before)
      await replaceFile(
        repo.root,
        path,
        kept.length > 0 ? joinRawLines(kept, lineEndingOf(bytes)) : undefined,
      );
  }
  return done;
}

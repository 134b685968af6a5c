// Rewrites what the Python helper refuses in a form that it accepts, and that means the same to us.
import { CONFIG_FILE, SCHEMA_FILE } from '../core/layout.js';
import { readIfReadable, type Snapshot } from '../core/snapshot.js';
import { jsonEscape, RAW_BOM, rawLineText, withoutRawBom } from '../core/text.js';
import { checkEvent } from '../journal/check-event.js';
import { eventValueOf } from '../journal/parse.js';
import { hasVersionAsFraction, valuesForHelper } from '../journal/python-helper.js';
import { replaceFile } from '../repo/files.js';
import type { LockedRepository } from '../repo/lock.js';

/** One stored line, with a character for each byte. All else in it keeps its bytes. */
export async function lineForHelper(raw: string): Promise<string> {
  let text = rawLineText(raw);
  const checked = checkEvent(eventValueOf(text));
  if (!('event' in checked)) return withoutRawBom(raw);
  const values: { path: (string | number)[]; value: unknown }[] = valuesForHelper(
    checked.event,
    text,
  );
  if (hasVersionAsFraction(text)) values.push({ path: ['v'], value: 1 });
  for (const { path, value } of values) {
    const { applyEdits, modify } = await import('jsonc-parser');
    text = applyEdits(text, modify(text, path, value, {}));
  }
  // The helper would split the line at these.
  const mended = text.replace(/[\u0085\u2028\u2029]/g, jsonEscape);
  return mended === rawLineText(raw) ? withoutRawBom(raw) : Buffer.from(mended).toString('latin1');
}

/** Says what it did. */
export async function dropByteOrderMarks(
  repo: LockedRepository,
  working: Snapshot,
): Promise<string[]> {
  const done: string[] = [];
  for (const path of [CONFIG_FILE, SCHEMA_FILE]) {
    const bytes = await readIfReadable(working, path);
    if (!bytes?.toString('latin1').startsWith(RAW_BOM)) continue;
    await replaceFile(repo.root, path, bytes.subarray(RAW_BOM.length));
    done.push(`${path}:1: made it readable for the Python helper`);
  }
  return done;
}

// What the Python helper refuses although we read it. It refuses the whole journal over any of these.
import type { Problem } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { withSortedKeys } from '../core/json.js';
import type { JournalEvent } from './event.js';

/** A value, and where it stands in an event: `['next_actions', 0]`. */
export interface FieldValue {
  path: (string | number)[];
  value: string;
}

const HELPERS_SCHEMA_HASH = '5dc1a088bbc594f6b737d0c2f2012da4cc89d4b9e3c3da9ed5958538eb97754f';
const TEXT_FIELDS = ['type', 'summary', 'details', 'status'] as const;
const NESTED_FIELDS = ['agent', 'git', 'scope', 'files', 'tags', 'next_actions'] as const;
/** Python counts these five controls as white space, and JavaScript does not. */
// eslint-disable-next-line no-control-regex
const BLANK_TO_PYTHON = /^(?:[^\S\ufeff]|[\u001c-\u001f\u0085])+$/;
const MAY_HOLD_SUCH_CONTROL = /\\u001[c-f]|\\u0085|\u0085/i;
const V_AS_FRACTION = /"v"\s*:\s*\d+[.eE]/;
/** The same, or a string, or a brace. */
const JSON_TOKEN = /("v"\s*:\s*\d+[.eE])|"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g;

export const UNREADABLE_TO_HELPER: Problem = {
  message: 'a value in a form that the Python helper refuses',
  fix: 'run `git handoff repair`',
};

/** The `schema.json` that the helper writes and never enforces: it accepts events that break it. */
export function isHelpersSchema(schema: unknown): boolean {
  return hashOf(JSON.stringify(schema, withSortedKeys), 64) === HELPERS_SCHEMA_HASH;
}

/** Python reads `1.0` and `1e0` as another type than `1`. A `v` inside another field is no version. */
export function hasVersionAsFraction(line: string): boolean {
  if (!V_AS_FRACTION.test(line)) return false;
  let depth = 0;
  for (const [token, fraction] of line.matchAll(JSON_TOKEN)) {
    if (fraction && depth === 1) return true;
    if (token === '{') depth++;
    if (token === '}') depth--;
  }
  return false;
}

function textsIn(event: JournalEvent): FieldValue[] {
  const texts: { path: FieldValue['path']; value: unknown }[] = TEXT_FIELDS.map((field) => ({
    path: [field],
    value: event[field],
  }));
  for (const field of NESTED_FIELDS) {
    const nested = event[field] ?? {};
    for (const [key, value] of Object.entries(nested)) {
      texts.push({ path: [field, Array.isArray(nested) ? Number(key) : key], value });
    }
  }
  return texts.filter((text): text is FieldValue => typeof text.value === 'string');
}

/** The values that would make the event readable for the helper, and mean the same to us. `line` is its JSON. */
export function valuesForHelper(event: JournalEvent, line: string): FieldValue[] {
  const values: FieldValue[] = [];
  const { ts, context_status: contextStatus } = event;
  if (/[tz]/.test(ts)) values.push({ path: ['ts'], value: ts.toUpperCase() });
  if (contextStatus && contextStatus !== contextStatus.toLowerCase()) {
    values.push({ path: ['context_status'], value: contextStatus.toLowerCase() });
  }
  const blanks = MAY_HOLD_SUCH_CONTROL.test(line)
    ? textsIn(event).filter(({ value }) => BLANK_TO_PYTHON.test(value))
    : [];
  for (const { path } of blanks) values.push({ path, value: '\ufffd' });
  return values;
}

export function isReadableForHelper(event: JournalEvent, line: string): boolean {
  return valuesForHelper(event, line).length === 0 && !hasVersionAsFraction(line);
}

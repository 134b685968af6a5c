// Entries as the cache stores them. Without the field names they are half the size, and parse twice as fast.
import type { Entry } from '../journal/entry.js';

const FIELDS = [
  'id',
  'ts',
  'time',
  'type',
  'summary',
  'context',
  'open',
  'contextStatus',
  'agent',
  'session',
  'files',
  'actions',
  'refs',
  'paired',
  'unknownRefs',
  'path',
  'line',
  'worktree',
  'priority',
  'claim',
  'routine',
  'carried',
] as const;

/** JSON has null where an entry has undefined. */
type Stored<T> = undefined extends T ? Exclude<T, undefined> | null : T;
type RowOf<Fields extends readonly (keyof Entry)[]> = {
  -readonly [Index in keyof Fields]: Stored<Entry[Fields[Index]]>;
};
export type Row = RowOf<typeof FIELDS>;

/** An entry with no field left out, so that a new field of `Entry` does not compile until it has a column. */
type WithEveryField = { [Field in keyof Required<Entry>]: Entry[Field] };

export function toRow(entry: Entry): Row {
  return FIELDS.map((field) => entry[field] ?? null) as Row;
}

export function fromRow(row: Row): WithEveryField {
  return {
    id: row[0],
    ts: row[1],
    time: row[2],
    type: row[3],
    summary: row[4],
    context: row[5],
    open: row[6],
    contextStatus: row[7] ?? undefined,
    agent: row[8] ?? undefined,
    session: row[9] ?? undefined,
    files: row[10] ?? undefined,
    actions: row[11] ?? undefined,
    refs: row[12] ?? undefined,
    paired: row[13] ?? undefined,
    unknownRefs: row[14] ?? undefined,
    path: row[15],
    line: row[16],
    worktree: row[17] ?? undefined,
    priority: row[18] ?? undefined,
    claim: row[19] ?? undefined,
    routine: row[20] ?? undefined,
    carried: row[21] ?? undefined,
  };
}

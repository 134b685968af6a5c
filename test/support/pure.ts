import assert from 'node:assert/strict';
import { overlay } from '../../src/core/overlay.ts';
import { parseBatch } from '../../src/journal/parse.ts';
import { applyReferences } from '../../src/journal/references.ts';
import { reduceState } from '../../src/journal/state.ts';
import { linesOf } from './events.ts';

const EMPTY = {
  family: 'test',
  version: async () => undefined,
  list: async () => [],
  read: async () => undefined,
};

export function snapshotOf(files) {
  return overlay(
    EMPTY,
    new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])),
  );
}

export function entriesOf(events) {
  const { entries, findings } = parseBatch('events.jsonl', Buffer.from(linesOf(events)));
  assert.deepEqual(
    findings.filter(({ rule }) => rule !== 'advice'),
    [],
  );
  return applyReferences(entries).entries;
}

/** The references in each list of the state. */
export function stateOf(events) {
  return Object.fromEntries(
    Object.entries(reduceState(entriesOf(events))).map(([list, items]) => [
      list,
      items.map((item) => item.ref),
    ]),
  );
}

export function journalOf(events) {
  return {
    events: events.length,
    keptEntries: entriesOf(events),
    omittedValidations: 0,
    fingerprint: '0',
    settings: { recent: 20 },
  };
}

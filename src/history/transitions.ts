import { UnreadableFile } from '../core/errors.js';
import { HANDOFF_FOLDER, PLAN_FILE } from '../core/layout.js';
import { itemsByName, mayDiffer, type Snapshot } from '../core/snapshot.js';
import { hasNulBytes, NOT_UTF8, textOf } from '../core/text.js';
import { changeTransitions, type ReadText } from './changes.js';
import { parsePlan } from './plan.js';
import type { Transition } from './transition.js';

async function planTransitions(
  before: Snapshot,
  after: Snapshot,
  readText: ReadText,
): Promise<Transition[]> {
  if (!(await mayDiffer(before, after, PLAN_FILE))) return [];
  const [earlier, current] = await Promise.all([
    readText(before, PLAN_FILE).then(parsePlan),
    readText(after, PLAN_FILE).then(parsePlan),
  ]);
  return [...current].flatMap(([entry, to]): Transition[] => {
    const from = earlier.get(entry);
    return from && from !== to ? [{ tag: 'plan-mode', entry, from, to }] : [];
  });
}

async function savedSnapshots(before: Snapshot, after: Snapshot): Promise<Transition[]> {
  const [was, is] = await Promise.all([
    itemsByName(before, HANDOFF_FOLDER),
    itemsByName(after, HANDOFF_FOLDER),
  ]);
  return [...is.values()]
    .filter(
      ({ name, kind }) => kind === 'file' && !was.has(name) && /^HANDOFF-\d+\.md$/i.test(name),
    )
    .map(({ name }) => ({ tag: 'handoff-save', file: name }));
}

/** The transitions between two snapshots. A file that cannot be understood shows none, and `onUnreadable` hears why. */
export async function transitionsBetween(
  before: Snapshot,
  after: Snapshot,
  onUnreadable?: (error: UnreadableFile) => void,
): Promise<Transition[]> {
  const readText: ReadText = async (snapshot, path) => {
    try {
      const bytes = await snapshot.read(path);
      if (hasNulBytes(bytes)) throw new UnreadableFile(path, NOT_UTF8);
      return textOf(bytes);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      if (snapshot === after) onUnreadable?.(error);
      return '';
    }
  };
  return (
    await Promise.all([
      changeTransitions(before, after, readText),
      planTransitions(before, after, readText),
      savedSnapshots(before, after),
    ])
  ).flat();
}

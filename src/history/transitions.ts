import type { UnreadableFile } from '../core/errors.js';
import { HANDOFF_FOLDER, PLAN_FILE } from '../core/layout.js';
import { itemsByName, mayDiffer, type Snapshot } from '../core/snapshot.js';
import { activeChanges } from './change-folders.js';
import { ChangeReader } from './change-reader.js';
import { changeTransitions, ticksBetween } from './changes.js';
import { packagesOf, packagesThatDiffer, pathIn, TOP_PACKAGE } from './packages.js';
import { parsePlan } from './plan.js';
import { GoneChanges } from './renames.js';
import type { UserSchemas } from './schemas.js';
import { parseTasks } from './tasks.js';
import { TextReader } from './text-reader.js';
import type { Transition } from './transition.js';

export interface TransitionSearch {
  /** The packages to look in. By default they are found by comparing the two snapshots. */
  packages?: readonly string[] | undefined;
  userSchemas?: UserSchemas;
  /** Hears of each file of `after` that cannot be understood, and so shows no transition. */
  onUnreadable?: (error: UnreadableFile) => void;
}

/** The task list of an active change, from its package. */
const TASKS_FILE = /^openspec\/changes\/(?!archive\/|\.)([^/]+)\/tasks\.md$/i;
const SAVED_SNAPSHOT = /^HANDOFF-\d+\.md$/i;

async function planTransitions(
  before: Snapshot,
  after: Snapshot,
  packageFolder: string,
  texts: TextReader,
): Promise<Transition[]> {
  const path = pathIn(packageFolder, PLAN_FILE);
  if (!(await mayDiffer(before, after, path))) return [];
  const statesIn = async (snapshot: Snapshot): Promise<Map<string, string>> =>
    parsePlan((await texts.read(snapshot, path)) ?? '');
  const [earlier, current] = await Promise.all([statesIn(before), statesIn(after)]);
  return [...current].flatMap(([entry, to]): Transition[] => {
    const from = earlier.get(entry);
    if (!from || from === to) return [];
    return [{ tag: 'plan-mode', package: packageFolder, entry, from, to }];
  });
}

async function savedSnapshots(before: Snapshot, after: Snapshot): Promise<Transition[]> {
  const [was, is] = await Promise.all([
    itemsByName(before, HANDOFF_FOLDER),
    itemsByName(after, HANDOFF_FOLDER),
  ]);
  const newFiles = [...is.values()].filter(({ name, kind }) => kind === 'file' && !was.has(name));
  return newFiles
    .filter(({ name }) => SAVED_SNAPSHOT.test(name))
    .map(({ name }) => ({ tag: 'handoff-save', package: TOP_PACKAGE, file: name }));
}

/** The transitions between two snapshots. */
export async function transitionsBetween(
  before: Snapshot,
  after: Snapshot,
  search: TransitionSearch = {},
): Promise<Transition[]> {
  const packages = search.packages ?? (await packagesThatDiffer(before, after));
  const texts = new TextReader((error, snapshot) => {
    if (snapshot === after) search.onUnreadable?.(error);
  });
  const changes = new ChangeReader(texts, search.userSchemas ?? new Map());
  const transitions = await Promise.all([
    changeTransitions(before, after, packages, changes),
    ...packages.map((folder) => planTransitions(before, after, folder, texts)),
    savedSnapshots(before, after),
  ]);
  return transitions.flat();
}

/** What a change was called, if it got its name between the two snapshots. */
export async function formerNameOf(
  before: Snapshot,
  after: Snapshot,
  packageFolder: string,
  name: string,
): Promise<string | undefined> {
  const was = await activeChanges(before, packageFolder);
  const is = new Map((await activeChanges(after, packageFolder)).map((each) => [each.name, each]));
  const change = is.get(name);
  const gone = was.filter((each) => !is.has(each.name));
  const reader = new ChangeReader(new TextReader(), new Map());
  return change && (await new GoneChanges(gone, reader).takeFormerSelf(change))?.name;
}

async function ticksInFile(
  before: Snapshot,
  after: Snapshot,
  path: string,
  packageFolder: string,
  texts: TextReader,
): Promise<Transition[]> {
  const folder = pathIn(packageFolder, '');
  if (!path.startsWith(folder)) return [];
  const change = TASKS_FILE.exec(path.slice(folder.length))?.[1];
  if (!change) return [];
  const [was = '', is = ''] = await Promise.all([
    texts.read(before, path),
    texts.read(after, path),
  ]);
  return ticksBetween(parseTasks(was), parseTasks(is), { package: packageFolder, change });
}

/** The same as `transitionsBetween`, and quicker, where these files were only edited and no schema applies. */
export async function transitionsOfEdits(
  before: Snapshot,
  after: Snapshot,
  paths: readonly string[],
): Promise<Transition[]> {
  const texts = new TextReader();
  const packages = packagesOf(paths);
  const ticks = packages.flatMap((folder) =>
    paths.map((path) => ticksInFile(before, after, path, folder, texts)),
  );
  const planSteps = packages
    .filter((folder) => paths.includes(pathIn(folder, PLAN_FILE)))
    .map((folder) => planTransitions(before, after, folder, texts));
  return (await Promise.all([...ticks, ...planSteps])).flat();
}

// What happened to OpenSpec changes between two snapshots.
import { ARCHIVED_CHANGES_FOLDER } from '../core/layout.js';
import { mayDiffer, type Snapshot } from '../core/snapshot.js';
import {
  activeChanges,
  archivedChanges,
  type ChangeFolder,
  withoutDate,
  wrapsChanges,
} from './change-folders.js';
import { type ChangeReader, isEmpty } from './change-reader.js';
import { pathIn } from './packages.js';
import { GoneChanges } from './renames.js';
import type { Task } from './tasks.js';
import { newlyDone } from './ticks.js';
import type { Transition } from './transition.js';

/** The active changes, or the archived ones, of two snapshots. */
interface Comparison {
  /** By `idOf`. */
  was: Map<string, ChangeFolder>;
  is: ChangeFolder[];
  gone: GoneChanges;
}

/** Changes of one name in two packages are two changes. */
function idOf(change: ChangeFolder, name = change.name): string {
  return pathIn(change.package, name);
}

function compare(was: ChangeFolder[], is: ChangeFolder[], reader: ChangeReader): Comparison {
  const earlier = new Map(was.map((change) => [idOf(change), change]));
  const currentIds = new Set(is.map((change) => idOf(change)));
  const gone = was.filter((change) => !currentIds.has(idOf(change)));
  return { was: earlier, is, gone: new GoneChanges(gone, reader) };
}

/** The texts of the other tasks that have this one's label, as when two files each have a 1.1. */
function rivalTextsOf(task: Task, tasks: readonly Task[]): string[] {
  if (!task.label) return [];
  const rivals = tasks.filter(({ label, text }) => label === task.label && text !== task.text);
  return rivals.map(({ text }) => text);
}

/** The tasks of a change that became done between two versions of its list. */
export function ticksBetween(
  earlierTasks: readonly Task[],
  tasks: readonly Task[],
  subject: { package: string; change: string },
): Transition[] {
  const unlabelledTexts = tasks.filter(({ label }) => !label).map(({ text }) => text);
  return newlyDone(earlierTasks, tasks).map((task) => ({
    tag: 'openspec-apply-change',
    ...subject,
    ...task,
    rivalTexts: rivalTextsOf(task, tasks),
    unlabelledTexts,
  }));
}

class ChangeStory {
  /** The ids that the newly archived changes had while they were active. */
  private readonly justArchived = new Set<string>();

  constructor(
    private readonly reader: ChangeReader,
    private readonly active: Comparison,
    private readonly archive: Comparison,
  ) {}

  async tell(): Promise<Transition[]> {
    const transitions: Transition[][] = [];
    for (const change of this.archive.is) transitions.push(await this.ofArchived(change));
    for (const change of this.active.is.filter((each) => this.mayHaveChanged(each)))
      transitions.push(await this.ofActive(change));
    return transitions.flat();
  }

  private mayHaveChanged(change: ChangeFolder): boolean {
    // What an archiving leaves behind is no change of its own.
    if (this.justArchived.has(idOf(change))) return false;
    return this.active.was.get(idOf(change))?.version !== change.version;
  }

  private async ofArchived(change: ChangeFolder): Promise<Transition[]> {
    const inPlace = this.archive.was.get(idOf(change));
    if (inPlace) return this.lateTicks(inPlace, change);
    if (await isEmpty(change)) return [];
    const wasArchivedAlready = await this.archive.gone.takeFormerSelf(change);
    if (wasArchivedAlready) return [];

    const { was, gone } = this.active;
    const namesake = was.get(idOf(change)) ?? was.get(idOf(change, withoutDate(change.name)));
    if (namesake) gone.forget(namesake);
    const earlier = namesake ?? (await gone.takeFormerSelf(change));
    const name = namesake?.name ?? withoutDate(change.name);
    this.justArchived.add(idOf(change, name));
    const progress = await this.progress(name, earlier, change);
    return [
      ...progress.map((transition) => ({ ...transition, implied: !earlier })),
      { tag: 'openspec-archive-change', package: change.package, change: name },
    ];
  }

  /** OpenSpec archives a change with open tasks too. A task that arrives done there was only moved, or reworded. */
  private async lateTicks(earlier: ChangeFolder, change: ChangeFolder): Promise<Transition[]> {
    const ticks = await this.progress(withoutDate(change.name), earlier, change);
    if (ticks.length === 0) return [];
    const openTasksOf = async (folder: ChangeFolder): Promise<Task[]> =>
      (await this.reader.tasks(folder)).filter(({ done }) => !done);
    const open = await openTasksOf(earlier);
    const fewerOpen = open.length - (await openTasksOf(change)).length;
    if (fewerOpen >= ticks.length) return ticks;
    return ticks.filter(
      (tick) =>
        'text' in tick &&
        open.some(({ label, text }) => (label ? label === tick.label : text === tick.text)),
    );
  }

  private async ofActive(change: ChangeFolder): Promise<Transition[]> {
    const inPlace = this.active.was.get(idOf(change));
    if (inPlace) return this.progress(change.name, inPlace, change);
    if (await isEmpty(change)) return [];
    // OpenSpec takes such a folder for no change, unless the schema has its tasks that deep.
    if ((await wrapsChanges(change)) && (await this.reader.tasks(change)).length === 0) return [];
    const unarchived = this.archive.gone.find((archived) =>
      [idOf(archived), idOf(archived, withoutDate(archived.name))].includes(idOf(change)),
    );
    const earlier = unarchived ?? (await this.active.gone.takeFormerSelf(change));
    return this.progress(change.name, earlier, change);
  }

  /** What happened to one change. Without an earlier self, it was just proposed. */
  private async progress(
    name: string,
    earlier: ChangeFolder | undefined,
    change: ChangeFolder,
  ): Promise<Transition[]> {
    if (earlier?.version === change.version) return [];
    const [earlierTasks, tasks] = await Promise.all([
      earlier ? this.reader.earlierTasks(earlier, change) : [],
      this.reader.tasks(change),
    ]);
    const subject = { package: change.package, change: name };
    const ticks = ticksBetween(earlierTasks, tasks, subject);
    if (earlier) return ticks;
    const requirements = await this.reader.requirements(change);
    return [{ tag: 'openspec-propose', ...subject, requirements, tasks: tasks.length }, ...ticks];
  }
}

/** Changes proposed, tasks done and changes archived in these packages. */
export async function changeTransitions(
  before: Snapshot,
  after: Snapshot,
  packages: readonly string[],
  reader: ChangeReader,
): Promise<Transition[]> {
  async function compareIn(
    folders: readonly string[],
    list: typeof activeChanges,
  ): Promise<Comparison> {
    const listAll = (snapshot: Snapshot): Promise<ChangeFolder[][]> =>
      Promise.all(folders.map((folder) => list(snapshot, folder)));
    const [was, is] = await Promise.all([listAll(before), listAll(after)]);
    return compare(was.flat(), is.flat(), reader);
  }

  const active = await compareIn(packages, activeChanges);
  const withNewArchive: string[] = [];
  for (const folder of packages) {
    if (await mayDiffer(before, after, pathIn(folder, ARCHIVED_CHANGES_FOLDER)))
      withNewArchive.push(folder);
  }
  const archive = await compareIn(withNewArchive, archivedChanges);
  return new ChangeStory(reader, active, archive).tell();
}

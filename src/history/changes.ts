import { ARCHIVED_CHANGES_FOLDER, CHANGES_FOLDER } from '../core/layout.js';
import { filesUnder, ignoreUnreadable, mayDiffer, type Snapshot } from '../core/snapshot.js';
import { splitLines } from '../core/text.js';
import { newlyDone, parseTasks, type Task } from './tasks.js';
import type { Transition } from './transition.js';

export type ReadText = (snapshot: Snapshot, path: string) => Promise<string>;

/** The folder of one OpenSpec change in one snapshot. */
interface Change {
  snapshot: Snapshot;
  name: string;
  path: string;
  version: string;
}

function withoutDate(name: string): string {
  return name.replace(/^\d{4}-\d\d-\d\d-(?=.)/, '');
}

async function changesIn(snapshot: Snapshot, folder: string): Promise<Map<string, Change>> {
  const changes = new Map<string, Change>();
  for (const { name, kind, version } of (await snapshot.list(folder).catch(ignoreUnreadable)) ??
    []) {
    const isArchive = name === 'archive' && folder === CHANGES_FOLDER;
    if (kind === 'folder' && !name.startsWith('.') && !isArchive)
      changes.set(name, { snapshot, name, path: `${folder}/${name}`, version });
  }
  return changes;
}

/** Every name by which a change, active or archived, is known. */
export async function changeNames(snapshot: Snapshot): Promise<Set<string>> {
  const [active, archived] = await Promise.all([
    changesIn(snapshot, CHANGES_FOLDER),
    changesIn(snapshot, ARCHIVED_CHANGES_FOLDER),
  ]);
  return new Set([...active.keys(), ...archived.keys(), ...[...archived.keys()].map(withoutDate)]);
}

async function compare(
  before: Snapshot,
  after: Snapshot,
  folder: string,
): Promise<{ was: Map<string, Change>; is: Map<string, Change>; gone: Change[]; added: Change[] }> {
  const [was, is] = await Promise.all([changesIn(before, folder), changesIn(after, folder)]);
  return {
    was,
    is,
    gone: [...was.values()].filter(({ name }) => !is.has(name)),
    added: [...is.values()].filter(({ name }) => !was.has(name)),
  };
}

/** Reads what a change's folder holds. */
class Contents {
  constructor(private readonly readText: ReadText) {}

  async file(change: Change, name: string): Promise<string> {
    const stored = (await change.snapshot.list(change.path)).find(
      (item) => item.name.toLowerCase() === name,
    );
    return stored ? await this.readText(change.snapshot, `${change.path}/${stored.name}`) : '';
  }

  async tasks(change: Change | undefined): Promise<Task[]> {
    return change ? parseTasks(await this.file(change, 'tasks.md')) : [];
  }

  async requirements({ snapshot, path }: Change): Promise<number> {
    const specs = (await filesUnder(snapshot, `${path}/specs`)).filter((file) =>
      /\.md$/i.test(file),
    );
    const texts = await Promise.all(specs.map((file) => this.readText(snapshot, file)));
    return texts.reduce(
      (count, text) => count + (text.match(/^ {0,3}###[ \t]*Requirement:/gim)?.length ?? 0),
      0,
    );
  }

  /** Its proposal's lines and its tasks' texts, by which it is recognised under another name. */
  async substance(change: Change): Promise<Set<string>> {
    const proposal = splitLines(await this.file(change, 'proposal.md'))
      .map((line) => line.trim())
      .filter((line) => !line.startsWith('## '));
    return new Set(
      [...proposal, ...(await this.tasks(change)).map((task) => task.text)].filter(Boolean),
    );
  }

  /** Removes from `gone`, and returns, the change that `change` is a renaming of: at least half of their substance is shared. */
  async takeRenamed(gone: Change[], change: Change): Promise<Change | undefined> {
    for (const [index, candidate] of gone.entries()) {
      const [old, current] = [await this.substance(candidate), await this.substance(change)];
      const shared = [...current].filter((line) => old.has(line)).length;
      if (
        candidate.version === change.version ||
        (shared > 0 && shared * 2 >= Math.max(old.size, current.size))
      )
        return gone.splice(index, 1)[0];
    }
    return undefined;
  }

  /** What happened to one change; without an earlier self it was just proposed. */
  async progress(name: string, earlier: Change | undefined, change: Change): Promise<Transition[]> {
    if (earlier?.version === change.version) return [];
    const [before, tasks] = await Promise.all([this.tasks(earlier), this.tasks(change)]);
    const done = newlyDone(before, tasks).map(({ number, text }): Transition => ({
      tag: 'openspec-apply-change',
      change: name,
      number,
      text,
    }));
    return earlier
      ? done
      : [
          {
            tag: 'openspec-propose',
            change: name,
            requirements: await this.requirements(change),
            tasks: tasks.length,
          },
          ...done,
        ];
  }
}

/** Changes proposed, tasks done and changes archived between two snapshots. */
export async function changeTransitions(
  before: Snapshot,
  after: Snapshot,
  readText: ReadText,
): Promise<Transition[]> {
  const contents = new Contents(readText);
  const active = await compare(before, after, CHANGES_FOLDER);
  const archive = (await mayDiffer(before, after, ARCHIVED_CHANGES_FOLDER))
    ? await compare(before, after, ARCHIVED_CHANGES_FOLDER)
    : { gone: [], added: [] };
  const isEmpty = async (change: Change): Promise<boolean> =>
    (await filesUnder(change.snapshot, change.path)).length === 0;
  const transitions: Transition[][] = [];
  const archivedNames = new Set<string>();

  for (const change of archive.added) {
    if ((await isEmpty(change)) || (await contents.takeRenamed(archive.gone, change))) continue;
    const namesake = active.was.get(change.name) ?? active.was.get(withoutDate(change.name));
    active.gone = active.gone.filter((each) => each !== namesake);
    const earlier = namesake ?? (await contents.takeRenamed(active.gone, change));
    const name = namesake?.name ?? withoutDate(change.name);
    archivedNames.add(name);
    const progress = await contents.progress(name, earlier, change);
    transitions.push(
      progress.map((transition) => ({ ...transition, implied: !earlier })),
      [{ tag: 'openspec-archive-change', change: name }],
    );
  }

  for (const change of active.is.values()) {
    let earlier = active.was.get(change.name);
    // What an archive leaves behind is no change of its own.
    if (earlier?.version === change.version || archivedNames.has(change.name)) continue;
    if (!earlier && (await isEmpty(change))) continue;
    earlier ??=
      archive.gone.find(({ name }) => name === change.name || withoutDate(name) === change.name) ??
      (await contents.takeRenamed(active.gone, change));
    transitions.push(await contents.progress(change.name, earlier, change));
  }
  return transitions.flat();
}

// What the folder of an OpenSpec change holds.
import { posix } from 'node:path';
import { filesUnder, ignoreUnreadable } from '../core/snapshot.js';
import type { ChangeFolder } from './change-folders.js';
import { countRequirements, isSpecFile } from './requirements.js';
import { SchemaFinder, type UserSchemas } from './schemas.js';
import { parseTasks, type Task } from './tasks.js';
import type { TextReader } from './text-reader.js';

const GLOB_CHARACTER = /[*?[{(]/;

/** The paths of the files in a folder of the change, from that folder. */
async function filesIn({ snapshot }: ChangeFolder, folder: string): Promise<string[]> {
  const paths = await filesUnder(snapshot, folder);
  return paths.map((path) => path.slice(folder.length + 1)).sort();
}

/** The file at this path in the change, if there is one. `Tasks.md` will do for `tasks.md`, as on macOS. */
async function fileNamed(change: ChangeFolder, path: string): Promise<string[]> {
  const folder = posix.dirname(path);
  const wanted = posix.basename(path);
  const items = await change.snapshot.list(posix.join(change.path, folder)).catch(ignoreUnreadable);
  const names = items?.map(({ name }) => name) ?? [];
  const found = names.includes(wanted)
    ? wanted
    : names.find((name) => name.toLowerCase() === wanted.toLowerCase());
  return found ? [posix.join(folder, found)] : [];
}

async function filesMatching(change: ChangeFolder, pattern: string | undefined): Promise<string[]> {
  if (pattern === undefined) return [];
  const path = posix.normalize(pattern.replaceAll('\\', '/'));
  const leavesTheChange = posix.isAbsolute(path) || path.split('/').includes('..');
  if (leavesTheChange) return [];
  if (!GLOB_CHARACTER.test(path)) return fileNamed(change, path);
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(path, { posix: true });
  return (await filesIn(change, change.path)).filter((file) => matches(file));
}

export async function isEmpty({ snapshot, path }: ChangeFolder): Promise<boolean> {
  const items = await snapshot.list(path);
  if (items.some(({ kind }) => kind !== 'folder')) return false;
  return (await filesUnder(snapshot, path)).length === 0;
}

export class ChangeReader {
  private readonly schemas: SchemaFinder;

  constructor(
    private readonly texts: TextReader,
    userSchemas: UserSchemas,
  ) {
    this.schemas = new SchemaFinder(texts, userSchemas);
  }

  /** The tasks of the files that the change's schema tracks or, if there are none, of `tasks.md`. */
  async tasks(change: ChangeFolder): Promise<Task[]> {
    const tracked = await filesMatching(change, await this.schemas.trackedPattern(change));
    return this.tasksIn(change, tracked.length > 0 ? tracked : await fileNamed(change, 'tasks.md'));
  }

  /** The tasks that `change` had as `earlier`. A new schema does not make the old ticks in its files new. */
  async earlierTasks(earlier: ChangeFolder, change: ChangeFolder): Promise<Task[]> {
    const tracked = await filesMatching(earlier, await this.schemas.trackedPattern(change));
    return tracked.length > 0 ? this.tasksIn(earlier, tracked) : this.tasks(earlier);
  }

  async requirements(change: ChangeFolder): Promise<number> {
    const specs = (await filesIn(change, `${change.path}/specs`)).filter(isSpecFile);
    const paths = specs.map((spec) => `specs/${spec}`);
    const texts = await this.textsOf(change, paths);
    return texts.reduce((count, text) => count + countRequirements(text), 0);
  }

  async proposal(change: ChangeFolder): Promise<string> {
    const [text = ''] = await this.textsOf(change, await fileNamed(change, 'proposal.md'));
    return text;
  }

  private async tasksIn(change: ChangeFolder, files: readonly string[]): Promise<Task[]> {
    return (await this.textsOf(change, files)).flatMap(parseTasks);
  }

  private textsOf({ snapshot, path }: ChangeFolder, files: readonly string[]): Promise<string[]> {
    return Promise.all(
      files.map(async (file) => (await this.texts.read(snapshot, `${path}/${file}`)) ?? ''),
    );
  }
}

import type { Snapshot } from '../core/snapshot.js';
import { compareText } from '../core/text.js';
import { activeChanges, type ChangeFolder } from '../history/change-folders.js';
import { ChangeReader, isEmpty } from '../history/change-reader.js';
import type { Task } from '../history/tasks.js';
import { TextReader } from '../history/text-reader.js';
import { userSchemasOf, workingPackages } from '../repo/openspec.js';
import type { Repository } from '../repo/repository.js';

export interface ChangeProgress {
  name: string;
  /** The folder that holds its `openspec/`. Absent at the top. */
  package?: string;
  tasks: number;
  done: number;
  /** The first task that is not done, with its label: `1.2 write the parser`. Secrets are not masked. */
  nextTask?: string;
}

function progressOf(change: ChangeFolder, tasks: readonly Task[]): ChangeProgress {
  const open = tasks.filter(({ done }) => !done);
  const progress: ChangeProgress = {
    name: change.name,
    tasks: tasks.length,
    done: tasks.length - open.length,
  };
  if (change.package) progress.package = change.package;
  const [next] = open;
  if (next) progress.nextTask = [next.label, next.text].filter(Boolean).join(' ');
  return progress;
}

/** How far each active OpenSpec change of the working tree is, by package and then by name. */
export async function changeProgress(
  repo: Repository,
  snapshot: Snapshot,
): Promise<ChangeProgress[]> {
  const reader = new ChangeReader(new TextReader(), userSchemasOf(repo));
  const progress: ChangeProgress[] = [];
  for (const folder of await workingPackages(repo)) {
    const changes = await activeChanges(snapshot, folder);
    for (const change of changes.sort((a, b) => compareText(a.name, b.name))) {
      if (!(await isEmpty(change))) progress.push(progressOf(change, await reader.tasks(change)));
    }
  }
  return progress;
}

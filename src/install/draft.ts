// Hook files are edited in a draft. The steps are the difference between that and the disk, so a
// second install has none.
import { readdirSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { statOf } from '../repo/files.js';
import { rawTextOf } from './block-files.js';
import { applySteps, makeParents, putFile, type Step, type Undo } from './steps.js';

export interface DraftFile {
  /** A link's target, or the bytes as raw text. */
  text: string;
  isLink: boolean;
  mode: number;
}

/** What a change is reported as. */
export type Reason = Pick<Step, 'topic' | 'detail'>;

export function plainFile(text: string, mode: number): DraftFile {
  return { text, isLink: false, mode };
}

function fileOnDisk(path: string): DraftFile | undefined {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return { text: readlinkSync(path), isLink: true, mode: 0 };
  return stats?.isFile() ? plainFile(rawTextOf(path), stats.mode & 0o777) : undefined;
}

/** Windows keeps no modes to compare. */
function isSameFile(one: DraftFile | undefined, other: DraftFile | undefined): boolean {
  if (process.platform === 'win32') return one?.text === other?.text;
  return isDeepStrictEqual(one, other);
}

/** Never writes through a link. */
async function writeToDisk(path: string, file: DraftFile | undefined): Promise<void> {
  const isReplacedInOneStep = file?.isLink === false && !statOf(path)?.isSymbolicLink();
  if (!isReplacedInOneStep) rmSync(path, { force: true });
  if (!file) return;
  if (file.isLink) symlinkSync(file.text, path);
  else await applySteps([putFile('', path, Buffer.from(file.text, 'latin1'), file.mode)]);
}

async function change(path: string, file: DraftFile | undefined): Promise<Undo> {
  const previous = fileOnDisk(path);
  const removeParents = makeParents(path);
  const undo = async (): Promise<void> => {
    await writeToDisk(path, previous);
    removeParents();
  };
  try {
    await writeToDisk(path, file);
  } catch (error) {
    await undo();
    throw error;
  }
  return undo;
}

/** The paths of what a folder holds on the disk. */
export function pathsIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory()) return [];
  const names = readdirSync(folder).sort();
  return names.map((name) => join(folder, name));
}

/** The undoing of the steps before it makes the folder again. */
export function removeFolderIfEmpty(topic: string, folder: string): Step {
  return {
    topic,
    async apply() {
      if (pathsIn(folder).length === 0) rmdirSync(folder);
      return () => undefined;
    },
  };
}

export class Draft {
  private readonly changes = new Map<string, { file: DraftFile | undefined; reason: Reason }>();

  get(path: string): DraftFile | undefined {
    return this.changes.has(path) ? this.changes.get(path)?.file : fileOnDisk(path);
  }

  /** Empty for a link. */
  textOf(path: string): string {
    const file = this.get(path);
    return file && !file.isLink ? file.text : '';
  }

  /** Undefined removes the file. */
  set(path: string, file: DraftFile | undefined, reason: Reason): void {
    // Steps run in the order of the last edits, so a hook is in its new place before it leaves the old one.
    this.changes.delete(path);
    this.changes.set(path, { file, reason });
  }

  move(from: string, to: string, reason: Reason): void {
    this.set(to, this.get(from), reason);
    this.set(from, undefined, reason);
  }

  steps(): Step[] {
    return [...this.changes]
      .filter(([path, { file }]) => !isSameFile(file, fileOnDisk(path)))
      .map(([path, { file, reason }]) => ({ ...reason, apply: () => change(path, file) }));
  }
}

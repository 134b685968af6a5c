import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { sameBytes } from '../core/text.js';
import { statOf, unlessMissing, writeAtomically } from '../repo/files.js';

export type Undo = () => Promise<unknown> | void;
type Content = string | Buffer | undefined;

/** One change to the machine. `install` applies the steps, `--dry-run` prints them, and `doctor` names them. */
export interface Step {
  /** The short name of what it is part of. The steps of one topic are reported in one line. */
  topic: string;
  /** What `install` and `uninstall` say after the topic. */
  detail?: string | undefined;
  apply(): Promise<Undo>;
}

export function withDetail(detail: string | undefined, steps: readonly Step[]): Step[] {
  return steps.map((step) => ({ ...step, detail }));
}

export function readIfFile(file: string): Buffer | undefined {
  return statOf(file)?.isFile() ? readFileSync(file) : undefined;
}

/** Returns what removes the folders that had to be made. */
export function makeParents(file: string): () => void {
  const made = mkdirSync(dirname(file), { recursive: true });
  return () => {
    if (made) rmSync(made, { recursive: true, force: true });
  };
}

/** Returns what gives the file its present content back. */
function rememberFile(file: string): Undo {
  const content = readIfFile(file);
  const mode = statOf(file)?.mode;
  if (!content) return () => rmSync(file, { force: true });
  return () => writeAtomically(file, content, { mode });
}

async function writeFile(file: string, content: string | Buffer, mode?: number): Promise<Undo> {
  const restore = rememberFile(file);
  const removeParents = makeParents(file);
  try {
    await writeAtomically(file, content, { mode });
  } catch (error) {
    removeParents();
    throw error;
  }
  if (mode) chmodSync(file, mode);
  return async () => {
    await restore();
    removeParents();
  };
}

function removeFile(file: string): Undo {
  const restore = rememberFile(file);
  rmSync(file, { force: true });
  return restore;
}

/** Writes a file, or removes it if `content` is undefined, whatever is there when the step runs. */
export function putFile(topic: string, file: string, content: Content, mode?: number): Step {
  return {
    topic,
    apply: async () => (content === undefined ? removeFile(file) : writeFile(file, content, mode)),
  };
}

/** Windows has no such bit, and git there runs any hook file. */
export function isExecutable(mode: number): boolean {
  return process.platform === 'win32' || (mode & 0o100) !== 0;
}

/** The step that gives a file this content, unless it has it. */
export function ensureFile(topic: string, file: string, content: Content, mode?: number): Step[] {
  const wanted = content === undefined ? undefined : Buffer.from(content);
  const hasContent = sameBytes(readIfFile(file), wanted);
  const hasMode = !mode || isExecutable(statOf(file)?.mode ?? 0) === isExecutable(mode);
  return hasContent && hasMode ? [] : [putFile(topic, file, content, mode)];
}

export function moveFile(topic: string, from: string, to: string): Step {
  return {
    topic,
    async apply() {
      const removeParents = makeParents(to);
      renameSync(from, to);
      return () => {
        renameSync(to, from);
        removeParents();
      };
    },
  };
}

export function topicsOf(steps: readonly Step[]): string[] {
  return [...new Set(steps.map((step) => step.topic))];
}

/** One line for each topic, with its details. */
export function describeSteps(steps: readonly Step[]): string[] {
  return topicsOf(steps).map((topic) => {
    const ofTopic = steps.filter((step) => step.topic === topic);
    const details = new Set(ofTopic.flatMap((step) => step.detail ?? []));
    return [topic, ...details].join(', ');
  });
}

/** All of the steps or, if one fails, none. */
export async function applySteps(steps: readonly Step[]): Promise<void> {
  const undos: Undo[] = [];
  try {
    for (const step of steps) undos.unshift(await step.apply());
  } catch (error) {
    for (const undo of undos) await undo();
    throw error;
  }
}

/** Adds to the steps that remove `path` one that removes the folders which that leaves empty. */
export function withoutEmptyFolders(steps: readonly Step[], root: string, path: string): Step[] {
  async function apply(): Promise<Undo> {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      if (unlessMissing(() => readdirSync(join(root, folder)))?.length !== 0) break;
      rmdirSync(join(root, folder));
    }
    // Putting the file back makes its folders again.
    return () => undefined;
  }
  return steps.flatMap((step) => [step, { topic: step.topic, apply }]);
}

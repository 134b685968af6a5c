import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { sameBytes } from '../core/text.js';
import { statOf, writeAtomically } from '../repo/files.js';

type Undo = () => Promise<unknown> | void;

/** One change to the machine. `install` applies the steps, `--dry-run` prints them, and to `doctor` each is a problem. */
export interface Step {
  /** What it is part of; the steps of one topic are reported in one line. */
  topic: string;
  apply(): Promise<Undo>;
}

export function readIfFile(file: string): Buffer | undefined {
  return statOf(file)?.isFile() ? readFileSync(file) : undefined;
}

/** Returns what removes the folders that had to be made. */
function makeParents(file: string): () => void {
  const made = mkdirSync(dirname(file), { recursive: true });
  return () => {
    if (made) rmSync(made, { recursive: true, force: true });
  };
}

/** Writes a file, or removes it if `content` is undefined, whatever is there when the step runs. */
export function putFile(
  topic: string,
  file: string,
  content: string | Buffer | undefined,
  mode?: number,
): Step {
  return {
    topic,
    async apply() {
      const [previous, previousMode] = [readIfFile(file), statOf(file)?.mode];
      const removeParents = content === undefined ? undefined : makeParents(file);
      const undo = async (): Promise<void> => {
        if (previous) await writeAtomically(file, previous, { mode: previousMode });
        else rmSync(file, { force: true });
        removeParents?.();
      };
      if (content === undefined) rmSync(file, { force: true });
      else
        await writeAtomically(file, content, { mode }).catch((error: unknown) => {
          removeParents?.();
          throw error;
        });
      if (mode) chmodSync(file, mode);
      return undo;
    },
  };
}

/** The step that gives a file this content, unless it has it. */
export function ensureFile(
  topic: string,
  file: string,
  content: string | Buffer | undefined,
  mode?: number,
): Step[] {
  const hasContent = sameBytes(
    readIfFile(file),
    content === undefined ? undefined : Buffer.from(content),
  );
  const hasMode =
    !mode || process.platform === 'win32' || ((statOf(file)?.mode ?? 0) & 0o100) === (mode & 0o100);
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

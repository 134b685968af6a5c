import { Refusal } from '../core/errors.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { lineEndingOf, sameBytes, textOf } from '../core/text.js';
import type { Journal } from '../journal/journal.js';
import { HAND_WRITTEN } from './staleness.js';
import { isValid, readJournal } from '../store/read-journal.js';
import { helperRenderLooksEdited, isFresh, originOf } from '../render/freshness.js';
import { renderHandoff } from '../render/markdown.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { renderIsUntracked, workingSnapshot } from '../repo/working-tree.js';

export function isHandWritten(bytes: Buffer | undefined): boolean {
  return originOf(textOf(bytes)) === 'hand-written';
}

export function refuseHandWritten(bytes: Buffer | undefined): void {
  if (isHandWritten(bytes)) throw new Refusal(`${HANDOFF_FILE}:1: ${HAND_WRITTEN}`);
}

/** Saves a generated file that someone may have edited, before it is replaced. */
export async function rescueEdits(repo: Repository, bytes: Buffer | undefined): Promise<void> {
  const text = textOf(bytes);
  const origin = originOf(text);
  if (!bytes || (origin !== 'edited' && origin !== 'helper')) return;
  // The helper's file may hold edits that cannot be told from its output, so it is always saved, and a failure matters only if one shows.
  if (origin === 'helper' && !helperRenderLooksEdited(text))
    return void (await saveCopy(repo, HANDOFF_FILE, bytes).catch(() => undefined));
  repo.listener.note(
    `${HANDOFF_FILE} was edited by hand; that version is saved as ${await saveCopy(repo, HANDOFF_FILE, bytes)}. Record lasting notes with \`git handoff add\``,
  );
}

/** Replaces the working copy in its own line endings, or removes it. Returns whether that changed it. */
export async function writeHandoff(repo: Repository, text: string | undefined): Promise<boolean> {
  const existing = readPlainFile(repo.root, HANDOFF_FILE);
  refuseHandWritten(existing);
  const bytes =
    text === undefined ? undefined : Buffer.from(text.replace(/\r?\n/g, lineEndingOf(existing)));
  if (sameBytes(existing, bytes)) return false;
  await rescueEdits(repo, existing);
  await replaceFile(repo.root, HANDOFF_FILE, bytes, { durable: false });
  return true;
}

/** Off the trunk, and where it would publish git-ignored events, only an explicit `render` writes the file. */
export async function isRenderedHere(repo: Repository, { options }: Journal): Promise<boolean> {
  return !(await isOffTrunk(repo, options.trunk)) && !(await renderIsUntracked(repo));
}

/**
 * Renders the working tree's journal and returns whether that changed HANDOFF.md. It is left alone where it is fresh
 * (which spares another tool's or version's render) or hand-written, where the journal has faults, and where it is not ours to render.
 */
export async function refreshIfPossible(repo: Repository): Promise<boolean> {
  const working = await workingSnapshot(repo);
  const [journal, current] = [await readJournal(repo, working), await working.read(HANDOFF_FILE)];
  if (
    !journal.exists ||
    !isValid(journal) ||
    isHandWritten(current) ||
    isFresh(textOf(current), journal)
  )
    return false;
  return (await isRenderedHere(repo, journal)) && writeHandoff(repo, renderHandoff(journal));
}

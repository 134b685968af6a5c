// Replaces the working copy of HANDOFF.md, and never at the cost of what a person wrote in it.
import { Refusal } from '../core/errors.js';
import { describeFinding } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import { overlay } from '../core/overlay.js';
import type { Snapshot } from '../core/snapshot.js';
import { lineEndingOf, sameBytes, textOf } from '../core/text.js';
import { type CondensedJournal, isValid, type JournalFacts } from '../journal/journal.js';
import { isFresh, originOf } from '../render/freshness.js';
import { helperRenderLooksEdited } from '../render/helper-render.js';
import { handoffMarkdown } from '../render/markdown.js';
import { readPlainFile, replaceFile } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import { ignoredEventFiles } from '../repo/left-behind.js';
import type { LockedRepository } from '../repo/lock.js';
import type { Repository } from '../repo/repository.js';
import { saveCopy } from '../repo/saved-copies.js';
import { renderIsUntracked, workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { HAND_WRITTEN } from './staleness.js';

export function isHandWritten(bytes: Buffer | undefined): boolean {
  return originOf(textOf(bytes)) === 'hand-written';
}

export function refuseHandWritten(bytes: Buffer | undefined): void {
  if (isHandWritten(bytes)) throw new Refusal(describeFinding(HAND_WRITTEN));
}

/** Saves a generated file that someone may have edited, before it is replaced. */
export async function rescueEdits(repo: Repository, bytes: Buffer | undefined): Promise<void> {
  if (!bytes) return;
  const text = textOf(bytes);
  const origin = originOf(text);
  const showsEdits = origin === 'edited' || (origin === 'helper' && helperRenderLooksEdited(text));
  if (showsEdits) {
    const copy = await saveCopy(repo, HANDOFF_FILE, bytes);
    repo.listener.note(
      `${HANDOFF_FILE} was edited by hand; that version is saved as ${copy}. Record lasting notes with \`git handoff add\``,
    );
  } else if (origin === 'helper') {
    // It may hold edits that cannot be told from the helper's output, so it is saved if that can be done.
    await saveCopy(repo, HANDOFF_FILE, bytes).catch(() => undefined);
  }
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
export async function isRenderedHere(
  repo: Repository,
  { options }: JournalFacts,
): Promise<boolean> {
  if (await isOffTrunk(repo, options.trunk)) return false;
  return !(await renderIsUntracked(repo));
}

/** The text of an event that git ignores must not get out through HANDOFF.md. */
async function journalToShare(
  repo: Repository,
  working: Snapshot,
  known: CondensedJournal | undefined,
): Promise<CondensedJournal> {
  const ignored = await ignoredEventFiles(repo);
  if (ignored.length === 0) return known ?? readCondensedJournal(repo, working);
  const withoutIgnored = overlay(working, new Map(ignored.map((path) => [path, undefined])));
  return readCondensedJournal(repo, withoutIgnored);
}

/**
 * Renders the working tree's journal, which the caller may have read already, and returns whether that changed HANDOFF.md.
 * A fresh file is left alone, which spares another tool's or version's render.
 */
export async function refreshIfPossible(
  repo: LockedRepository,
  known?: CondensedJournal,
): Promise<boolean> {
  const working = await workingSnapshot(repo);
  const journal = await journalToShare(repo, working, known);
  if (!journal.exists || !isValid(journal)) return false;
  const current = await working.read(HANDOFF_FILE);
  if (isHandWritten(current) || isFresh(textOf(current), journal)) return false;
  if (!(await isRenderedHere(repo, journal))) return false;
  return writeHandoff(repo, handoffMarkdown(journal));
}

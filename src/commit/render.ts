// The HANDOFF.md that goes into a commit.
import { describeFinding } from '../core/findings.js';
import { HANDOFF_FILE } from '../core/layout.js';
import type { FileEdits } from '../core/overlay.js';
import { sameBytes, textOf, withLf } from '../core/text.js';
import { HAND_WRITTEN } from '../handoff-file/staleness.js';
import { isHandWritten, rescueEdits, writeHandoff } from '../handoff-file/write.js';
import { isValid } from '../journal/journal.js';
import { isFresh } from '../render/freshness.js';
import { handoffMarkdown } from '../render/markdown.js';
import { stage } from '../repo/git-index.js';
import { commitBeforeLast } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { treeSnapshot } from '../repo/tree.js';
import { renderIsUntracked, workingSnapshot } from '../repo/working-tree.js';
import { readCondensedJournal } from '../store/read-journal.js';
import type { PendingCommit } from './pending-commit.js';

async function needsRender(
  repo: Repository,
  { journal, addsEvents }: PendingCommit,
  staged: Buffer | undefined,
): Promise<boolean> {
  if (!journal.exists || !isValid(journal) || isFresh(textOf(staged), journal)) return false;
  const isKnownToBeTracked = staged !== undefined && addsEvents;
  return isKnownToBeTracked || !(await renderIsUntracked(repo));
}

/** A working copy that someone rendered with the unstaged events too is right as it is. */
async function showsUnstagedEvents(
  repo: Repository,
  { head, working }: PendingCommit,
  current: Buffer | undefined,
  render: Buffer,
): Promise<boolean> {
  const isLastCommits = withLf(current) === withLf(await head.read(HANDOFF_FILE));
  if (isLastCommits || withLf(current) === withLf(render)) return false;
  return isFresh(textOf(current), await readCondensedJournal(repo, working));
}

/** Renders the index's journal, updates the working copy, and returns what to stage. */
export async function renderForCommit(repo: Repository, commit: PendingCommit): Promise<FileEdits> {
  const staged = await commit.index.read(HANDOFF_FILE);
  if (!(await needsRender(repo, commit, staged))) return new Map();
  const current = await commit.working.read(HANDOFF_FILE);
  if (isHandWritten(staged) || isHandWritten(current))
    repo.listener.note(describeFinding(HAND_WRITTEN));
  if (isHandWritten(staged ?? current)) return new Map();

  const text = handoffMarkdown(commit.journal);
  const render = Buffer.from(text);
  if (!sameBytes(staged, current)) await rescueEdits(repo, staged);
  // A file that is modified for a commit which never comes would stop the next pull.
  const keepsWorkingCopy =
    commit.looksEmpty ||
    isHandWritten(current) ||
    (await showsUnstagedEvents(repo, commit, current, render));
  if (!keepsWorkingCopy) await writeHandoff(repo, text);
  return new Map([[HANDOFF_FILE, render]]);
}

/** For a commit that looked empty and was made all the same. A working copy that has changed since is left alone. */
export async function writeCommittedRender(repo: Repository): Promise<void> {
  const render = await treeSnapshot(repo, 'HEAD').read(HANDOFF_FILE);
  const earlier = await treeSnapshot(repo, await commitBeforeLast(repo)).read(HANDOFF_FILE);
  const current = await (await workingSnapshot(repo)).read(HANDOFF_FILE);
  const isBehind = withLf(current) === withLf(earlier) && withLf(current) !== withLf(render);
  if (!render || !isBehind || isHandWritten(current)) return;
  await writeHandoff(repo, textOf(render));
  // This records the new file's stat data.
  await stage(repo, new Map([[HANDOFF_FILE, render]]));
}

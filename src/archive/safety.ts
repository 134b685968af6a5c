import { Refusal } from '../core/errors.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import type { Entry } from '../journal/entry.js';
import { monthOf } from '../journal/timestamp.js';
import type { Repository } from '../repo/repository.js';
import { ignoredAmong, refuseSparseJournal } from '../repo/working-tree.js';

/** A move must neither take events out of the repository nor put private ones in. */
export async function refuseUnsafeArchive(
  repo: Repository,
  entries: readonly Entry[],
): Promise<void> {
  if (entries.length === 0) return;
  await refuseSparseJournal(repo, 'nothing was archived');
  const months = new Set(entries.map((entry) => monthOf(entry.time)));
  const targets = [...months].map((month) => `${ARCHIVE_FOLDER}/${month}/new.jsonl`);
  const sources = [...new Set(entries.map((entry) => entry.path))];
  const [ignoredTargets, ignoredSources] = await Promise.all([
    ignoredAmong(repo, targets),
    ignoredAmong(repo, sources),
  ]);
  if (ignoredTargets.length > 0 && ignoredSources.length < sources.length) {
    throw new Refusal(
      `git ignores ${ARCHIVE_FOLDER}/, so the events would leave the repository, and nothing was archived; add the line "!/${ARCHIVE_FOLDER}/" to .gitignore`,
    );
  }
  if (ignoredSources.length > 0 && ignoredTargets.length < targets.length) {
    throw new Refusal(
      `git ignores ${ignoredSources[0]} but not ${ARCHIVE_FOLDER}/, so its events would be published, and nothing was archived; ignore both or neither`,
    );
  }
}

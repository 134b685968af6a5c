// The faults of one snapshot, and which of them are its own doing.
import { type Finding, introduced, type Verdict, verdictOf } from '../core/findings.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, HANDOFF_FOLDER } from '../core/layout.js';
import { filesUnder, ignoreUnreadable, itemsByName, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import { type CondensedJournal, faultsOf, type JournalFacts } from '../journal/journal.js';
import type { Repository } from '../repo/repository.js';
import { FolderReader } from '../store/folder-reader.js';
import { readCondensedJournal, readJournalToRender } from '../store/read-journal.js';
import { secretsInFiles } from '../store/secrets-in-files.js';

async function secretsInArchive(
  repo: Repository,
  snapshot: Snapshot,
  allowSecrets: string[] | undefined,
): Promise<Finding[]> {
  const reader = new FolderReader(
    repo,
    snapshot,
    { allowSecrets, recent: DEFAULT_RECENT },
    { scanForSecrets: true },
  );
  const digests = (await reader.digests(ARCHIVE_FOLDER).catch(ignoreUnreadable)) ?? [];
  return digests.flatMap((digest) => digest.secrets ?? []);
}

/** Snapshots, the history, the config, and whatever else people keep there. */
async function filesBesideTheEvents(snapshot: Snapshot): Promise<string[]> {
  const paths: string[][] = [];
  for (const { name, kind } of (await itemsByName(snapshot, HANDOFF_FOLDER)).values()) {
    const path = `${HANDOFF_FOLDER}/${name}`;
    if (path === EVENTS_FOLDER || path === ARCHIVE_FOLDER) continue;
    paths.push(kind === 'folder' ? await filesUnder(snapshot, path) : [path]);
  }
  return paths.flat();
}

/** The journal with every finding of its snapshot, the secrets in any file under `.handoff/` included. */
export async function readScannedJournal(
  repo: Repository,
  snapshot: Snapshot,
): Promise<CondensedJournal> {
  const journal = await readCondensedJournal(repo, snapshot, { scanForSecrets: true });
  const { allowSecrets } = journal.options;
  const archived = await secretsInArchive(repo, snapshot, allowSecrets);
  const others = await secretsInFiles(snapshot, await filesBesideTheEvents(snapshot), allowSecrets);
  return { ...journal, findings: [...journal.findings, ...archived, ...others] };
}

/** Blocks on the faults that `mayBlock` picks and that none of `parents` already had. The others warn. */
export async function compareWithParents(
  repo: Repository,
  journal: JournalFacts,
  parents: readonly Snapshot[],
  mayBlock: (finding: Finding) => boolean,
): Promise<Verdict> {
  const faults = faultsOf(journal);
  const candidates = faults.filter(mayBlock);
  if (candidates.length === 0) return verdictOf(faults, () => false);
  const inherited: Finding[][] = [];
  for (const parent of parents) inherited.push((await readJournalToRender(repo, parent)).findings);
  const blocking = introduced(candidates, inherited.flat());
  return verdictOf(faults, (finding) => blocking.has(finding));
}

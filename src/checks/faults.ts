import { type Finding, introduced, type Verdict, verdictOf } from '../core/findings.js';
import { ARCHIVE_FOLDER, EVENTS_FOLDER, HANDOFF_FOLDER } from '../core/layout.js';
import { filesUnder, ignoreUnreadable, itemsByName, type Snapshot } from '../core/snapshot.js';
import { DEFAULT_RECENT } from '../journal/config.js';
import { FolderReader } from '../store/folder-reader.js';
import type { Journal } from '../journal/journal.js';
import { readJournal } from '../store/read-journal.js';
import type { Repository } from '../repo/repository.js';
import { secretsInFiles } from '../store/secrets-in-files.js';

/** The files under `.handoff/` that reading the journal does not scan: snapshots, history, the archive. */
async function otherSecrets(
  repo: Repository,
  snapshot: Snapshot,
  allowSecrets: string[] | undefined,
): Promise<Finding[]> {
  const reader = new FolderReader(repo, snapshot, { allowSecrets, recent: DEFAULT_RECENT });
  const archive = (await reader.digests(ARCHIVE_FOLDER, true).catch(ignoreUnreadable)) ?? [];
  const paths: string[] = [];
  for (const { name, kind } of (await itemsByName(snapshot, HANDOFF_FOLDER)).values()) {
    const path = `${HANDOFF_FOLDER}/${name}`;
    if (kind === 'file') paths.push(path);
    else if (path !== EVENTS_FOLDER && path !== ARCHIVE_FOLDER)
      paths.push(...(await filesUnder(snapshot, path)));
  }
  return [
    ...archive.flatMap((digest) => digest.secrets ?? []),
    ...(await secretsInFiles(snapshot, paths, allowSecrets)),
  ];
}

/** Every finding of one snapshot, the secrets in any file under `.handoff/` included. */
export async function readScannedJournal(repo: Repository, snapshot: Snapshot): Promise<Journal> {
  const journal = await readJournal(repo, snapshot, { secrets: true });
  const secrets = await otherSecrets(repo, snapshot, journal.options.allowSecrets);
  return { ...journal, findings: [...journal.findings, ...secrets] };
}

/** The findings that a hook mentions. Advice is for `validate`. */
export function faultsOf(journal: Journal): Finding[] {
  return journal.findings.filter(({ rule }) => rule !== 'advice');
}

/** Blocks on the faults that `mayBlock` picks and that none of `parents` already had. The others warn. */
export async function compareWithParents(
  repo: Repository,
  journal: Journal,
  parents: readonly Snapshot[],
  mayBlock: (finding: Finding) => boolean,
): Promise<Verdict> {
  const faults = faultsOf(journal);
  const inherited: Finding[][] = [];
  if (faults.some(mayBlock))
    for (const parent of parents) inherited.push((await readJournal(repo, parent)).findings);
  const blocking = introduced(faults.filter(mayBlock), inherited.flat());
  return verdictOf(faults, (finding) => blocking.has(finding));
}

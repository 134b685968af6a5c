import { basename } from 'node:path';
import { beginReadingElsewhere } from '../branches/events-elsewhere.js';
import { type JournalView, viewOf } from '../branches/view.js';
import { CACHE_FOLDER } from '../cache/cache.js';
import { unpackKeys } from '../cache/id-keys.js';
import type { Finding } from '../core/findings.js';
import { ARCHIVE_FOLDER } from '../core/layout.js';
import { changeProgress } from '../history-log/progress.js';
import type { Entry } from '../journal/entry.js';
import type { JournalEvent } from '../journal/event.js';
import { faultsOf } from '../journal/journal.js';
import { eventValueOf } from '../journal/parse.js';
import {
  checkedDestination,
  readPageCode,
  writeReport,
  writeReportOutOfSight,
} from '../repo/report-file.js';
import type { Repository } from '../repo/repository.js';
import { workingSnapshot } from '../repo/working-tree.js';
import { findSecrets, unescapeJson } from '../secrets/scan.js';
import { openFolder } from '../store/lookup.js';
import { unreadableFinding } from '../store/read-config.js';
import { assembleJournal, openJournal } from '../store/read-journal.js';
import { storedLines } from '../store/stored-lines.js';
import { withWholeDigests } from '../store/whole-digests.js';
import { history } from './history.js';

export interface ReportOptions {
  /** The file to write. By default it goes into the git directory, else a temporary folder. */
  out?: string;
}

export interface Report {
  /** The full path of the file. */
  path: string;
  /** On every branch, whether in the page or only counted. */
  events: number;
  /** The journal's faults, which the page names too. */
  findings: Finding[];
}

/** The view of `status --all`, with the closed events too. */
async function readWholeView(repo: Repository): Promise<JournalView> {
  const finishElsewhere = await beginReadingElsewhere(repo);
  const opened = await openJournal(repo, await workingSnapshot(repo), { needsAllEntries: true });
  const [elsewhere, journal] = await Promise.all([
    finishElsewhere(),
    withWholeDigests(opened).then((whole) => assembleJournal(whole)),
  ]);
  return viewOf(opened, journal, elsewhere);
}

/** The whole events by id, and their lines as `validate` scans them: one field may label the secret in the next. */
async function readEvents(
  { opened, foreign }: JournalView,
  entries: readonly Entry[],
): Promise<{ events: Map<string, JournalEvent>; lines: string[] }> {
  const own = entries.filter(({ id }) => !foreign.has(id));
  const stored = await storedLines(opened.snapshot, own);
  const events = new Map<string, JournalEvent>();
  const lines: string[] = [];
  for (const entry of entries) {
    const line = foreign.get(entry.id)?.text ?? stored.get(entry) ?? '';
    const event = eventValueOf(line) as JournalEvent | undefined;
    // The file may have been rewritten since it was read.
    if (event?.id?.trim() === entry.id) events.set(entry.id, event);
    lines.push(unescapeJson(line));
  }
  return { events, lines };
}

async function countArchived({ opened }: JournalView): Promise<number> {
  const { digests } = await openFolder(opened.repo, opened.snapshot, ARCHIVE_FOLDER);
  return unpackKeys(...digests.map(({ keys }) => keys)).length;
}

/** A worktree's folder is often named after its branch, so the name comes from the clone. */
function titleOf(repo: Repository): string {
  if (!repo.inGit || repo.prefix) return basename(repo.root);
  return basename(repo.gitFolders.common.replace(/[/\\]?\.(?:git|bare)$/, ''));
}

/** Writes one HTML file about every branch. A journal with faults gives a page that names them. */
export async function report(repo: Repository, { out }: ReportOptions = {}): Promise<Report> {
  const destination = out === undefined ? undefined : checkedDestination(repo, out);
  const view = await readWholeView(repo);
  const builder = await import('../report/index.js');
  const outline = builder.outlineOf(view.entries, view.state);
  const chosen = builder.chosenEntries(outline, builder.USUAL_LIMITS);
  const { events, lines } = await readEvents(view, chosen);

  const findings = faultsOf(view.journal);
  function noteUnreadable(error: unknown): never[] {
    findings.push(unreadableFinding(error));
    return [];
  }
  const sources = {
    title: titleOf(repo),
    version: VERSION,
    now: repo.now(),
    context: view.context,
    outline,
    events,
    archivedEvents: await countArchived(view),
    history: await history(repo).catch(noteUnreadable),
    changes: await changeProgress(repo, view.opened.snapshot).catch(noteUnreadable),
    faults: findings,
  };
  const texts = [...lines, ...builder.otherTexts(sources)];
  const secrets = await findSecrets(texts, view.journal.options.allowSecrets);
  const values = secrets.map(({ value }) => value);
  const html = builder.reportHtml(sources, values, readPageCode());

  if (destination) await writeReport(destination, html);
  const path = destination ?? (await writeReportOutOfSight(repo, CACHE_FOLDER, html));
  return { path, events: view.entries.length, findings };
}

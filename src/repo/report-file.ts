// Where a report may be written, and the page's code that goes into it.
import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { errorCode, UsageError } from '../core/errors.js';
import { HANDOFF_FILE, HANDOFF_FOLDER, RC_FILES } from '../core/layout.js';
import { statOf, writeAtomically } from './files.js';
import type { Repository } from './repository.js';

const FILE_NAME = 'handoff-report.html';
const JOURNAL_FILES = [HANDOFF_FILE, ...RC_FILES].map((name) => name.toLowerCase());

/** The build puts these beside the running bundle, and `install` copies them along with it. */
export function readPageCode(): { script: string; style: string } {
  return {
    script: readFileSync(join(__dirname, 'report-page.js'), 'utf8'),
    style: readFileSync(join(__dirname, 'report-page.css'), 'utf8'),
  };
}

/** The path with its links resolved, as far as it exists. */
function realPath(path: string): string {
  if (statOf(path)) return realpathSync.native(path);
  return join(realPath(dirname(path)), basename(path));
}

function isInside(folder: string, file: string): boolean {
  return file.startsWith(realPath(folder) + sep);
}

/** The full path for `--out`. Refuses one where a report would do harm. */
export function checkedDestination(repo: Repository, out: string): string {
  function refuse(reason: string): never {
    throw new UsageError(`--out "${out}" ${reason}; name a file such as ../report.html`);
  }
  const file = resolve(repo.callerFolder, out);
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) refuse('is a symbolic link');
  if (stats?.isDirectory() || /[/\\]$/.test(out)) refuse('is a folder');
  if (stats && !stats.isFile()) refuse('is no ordinary file');

  const real = realPath(file);
  // In lower case, for file systems that ignore case.
  const parts = real.toLowerCase().split(sep);
  const name = parts.at(-1) ?? '';
  if (parts.includes(HANDOFF_FOLDER) || JOURNAL_FILES.includes(name))
    refuse('belongs to the journal');
  const isInGitFolder = name === '.git' || (repo.inGit && isInside(repo.gitFolders.common, real));
  if (isInGitFolder && !name.endsWith('.html')) refuse('belongs to git');
  if (isInGitFolder || isInside(repo.atTop().root, real)) repo.refuseIfReadOnly();
  return file;
}

export function writeReport(file: string, html: string): Promise<void> {
  return writeAtomically(file, html, { durable: false });
}

/** Writes where git sees no change: in `folder` of the git directory, else in a new, private temporary folder. Resolves to the path. */
export async function writeReportOutOfSight(
  repo: Repository,
  folder: string,
  html: string,
): Promise<string> {
  if (repo.inGit && !repo.isReadOnly) {
    const file = join(repo.gitFolders.own, folder, repo.prefix, FILE_NAME);
    try {
      await writeReport(file, html);
      return file;
    } catch (error) {
      // A system error, as from the read-only git directory of an agent's sandbox, leaves the other place.
      if (!errorCode(error)) throw error;
    }
  }
  const { tmpdir } = await import('node:os');
  const file = join(mkdtempSync(join(tmpdir(), 'handoff-report-')), FILE_NAME);
  await writeReport(file, html);
  return file;
}

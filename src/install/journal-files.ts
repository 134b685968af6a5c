import { join } from 'node:path';
import { Refusal } from '../core/errors.js';
import {
  ARCHIVE_FOLDER,
  CONFIG_FILE,
  HANDOFF_FILE,
  HANDOFF_FOLDER,
  RC_FILES,
} from '../core/layout.js';
import { filesUnder, type Snapshot } from '../core/snapshot.js';
import { textOf } from '../core/text.js';
import { isBranchName, isRecord } from '../journal/config.js';
import { jsonValueOf } from '../journal/parse.js';
import { trackedFiles } from '../repo/git-index.js';
import { tipsOf } from '../repo/refs.js';
import { readCondensedJournal } from '../store/read-journal.js';
import { FRAGMENTS_GUIDE } from '../render/guides.js';
import { refuseLinks } from '../repo/files.js';
import { isOffTrunk } from '../repo/head.js';
import type { Repository } from '../repo/repository.js';
import { copyName } from '../repo/saved-copies.js';
import { isIgnored, workingSnapshot } from '../repo/working-tree.js';
import { isHandWritten, refuseHandWritten, rescueEdits } from '../handoff-file/write.js';
import { FRAGMENTS_README } from '../history-log/write.js';
import { jsonFile, renderWith, starterFiles } from '../recording/starter-files.js';
import { ensureFile, type Step } from './steps.js';

export interface JournalChoices {
  adopt?: boolean | undefined;
  trunk?: string | undefined;
  localOnly: boolean;
}

export interface JournalPlan {
  steps: Step[];
  startsJournal: boolean;
  trunk: string | undefined;
}

/** The files to write, by their paths in the work tree. */
type Files = Map<string, Buffer>;

/** Without a journal the options go in the rc file, since a config.json would start one. */
async function setTrunk(
  files: Files,
  working: Snapshot,
  hasJournal: boolean,
  trunk: string,
): Promise<void> {
  const path = hasJournal ? CONFIG_FILE : RC_FILES[0];
  const text = textOf(files.get(path) ?? (await working.read(path)));
  const config = jsonValueOf(text || '{}');
  if (!isRecord(config))
    throw new Refusal(`${path}:1: not a JSON object; mend it, then install again`);
  const found = hasJournal ? config.hooks : config;
  const options = isRecord(found) ? found : {};
  if (options.trunk === trunk) return;
  const changed = { ...options, trunk };
  files.set(path, jsonFile(hasJournal ? { ...config, hooks: changed } : changed));
}

/** On a trunk that does not exist, HANDOFF.md would silently never be rendered again. */
async function refuseUnknownTrunk(repo: Repository, trunk: string): Promise<void> {
  if (isBranchName(trunk)) {
    const isCheckedOut = !(await isOffTrunk(repo, trunk));
    if (isCheckedOut || (await tipsOf(repo, trunk)).length > 0) return;
  }
  throw new Refusal(
    `there is no branch "${trunk}" here; give --trunk the plain name of the branch that pull requests merge into`,
  );
}

async function adoptHandoff(repo: Repository, files: Files, handoff: Buffer): Promise<void> {
  const path = `${ARCHIVE_FOLDER}/${copyName('HANDOFF', handoff, '.md')}`;
  const wouldLeave = (await isIgnored(repo, path)) && !(await isIgnored(repo, HANDOFF_FILE));
  if (wouldLeave) {
    throw new Refusal(
      `git ignores ${ARCHIVE_FOLDER}/, so the text of ${HANDOFF_FILE} would leave the repository; add the line "!/${ARCHIVE_FOLDER}/" to .gitignore`,
    );
  }
  files.set(path, handoff);
}

export async function refuseTracked(repo: Repository, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const tracked = await trackedFiles(repo, paths);
  if (tracked.length === 0) return;
  throw new Refusal(
    `this would change ${tracked.join(' and ')}, and a --local install changes no tracked file`,
  );
}

/** The saved copy stays, even if a later step fails. */
function rescueStep(repo: Repository, handoff: Buffer | undefined): Step {
  return {
    topic: HANDOFF_FILE,
    async apply() {
      await rescueEdits(repo, handoff);
      return () => undefined;
    },
  };
}

/** The files of the work tree that `install` writes, apart from attributes and hooks. */
export async function planJournalFiles(
  repo: Repository,
  { adopt, trunk, localOnly }: JournalChoices,
): Promise<JournalPlan> {
  const working = await workingSnapshot(repo);
  const journal = await readCondensedJournal(repo, working);
  const handoff = await working.read(HANDOFF_FILE);
  const startsJournal = !journal.exists && (await filesUnder(working, HANDOFF_FOLDER)).length === 0;
  const hasJournal = startsJournal || journal.exists;

  const files: Files = startsJournal ? await starterFiles(working) : new Map();
  if (hasJournal && !adopt) refuseHandWritten(handoff);
  if (hasJournal && handoff && isHandWritten(handoff)) await adoptHandoff(repo, files, handoff);
  if (trunk !== undefined) {
    await refuseUnknownTrunk(repo, trunk);
    await setTrunk(files, working, hasJournal, trunk);
    const hasGuide = await working.read(FRAGMENTS_README);
    if (!hasGuide) files.set(FRAGMENTS_README, Buffer.from(FRAGMENTS_GUIDE));
  }
  const render = files.size > 0 ? await renderWith(repo, working, files) : undefined;
  if (render) files.set(HANDOFF_FILE, Buffer.from(render));

  for (const path of files.keys()) refuseLinks(repo.root, path);
  if (localOnly) await refuseTracked(repo, [...files.keys()]);
  const steps = [...files].flatMap(([path, bytes]) =>
    ensureFile(path, join(repo.root, path), bytes),
  );
  if (render) steps.unshift(rescueStep(repo, handoff));
  return { steps, startsJournal, trunk: trunk ?? journal.options.trunk };
}

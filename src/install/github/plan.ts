// Which steps write, upgrade and remove the GitHub workflows.
import { join } from 'node:path';
import { hashOf } from '../../core/hash.js';
import { ARCHIVE_FOLDER } from '../../core/layout.js';
import { textOf } from '../../core/text.js';
import { isBeyondLink, refuseLinks } from '../../repo/files.js';
import type { Repository } from '../../repo/repository.js';
import { copyName } from '../../repo/saved-copies.js';
import { stampStateOf } from '../stamp.js';
import {
  ensureFile,
  readIfFile,
  type Step,
  topicsOf,
  withDetail,
  withoutEmptyFolders,
} from '../steps.js';
import { isFromNewerVersion, isOwnCopy, planOwnCopy } from './own-copy.js';
import { type Pin, pinOf, refuseConverted, refuseUncommittable } from './pin.js';
import { isUntouched, readWorkflows, type WorkflowFile } from './workflow-files.js';
import { workflowText } from './workflow-text.js';

export interface WorkflowChoices {
  /** Also write the workflows that are missing. */
  github?: boolean | undefined;
  from?: string | undefined;
  adopt?: boolean | undefined;
}

export interface WorkflowPlan {
  steps: Step[];
  /** The files that the workflows need committed. */
  paths: string[];
  notes: string[];
}

export const NO_WORKFLOWS: WorkflowPlan = { steps: [], paths: [], notes: [] };

function isToBeWritten({ state }: WorkflowFile, { github, adopt }: WorkflowChoices): boolean {
  if (state === 'untouched') return true;
  return Boolean(github && (state === 'missing' || adopt));
}

/** The team's choice of a source holds until `--from` names another. */
async function choosePin(
  repo: Repository,
  earlier: Pin | undefined,
  from: string | undefined,
): Promise<{ pin: Pin; steps: Step[] }> {
  if (from !== undefined) return { pin: await pinOf(repo, from), steps: [] };
  return earlier && !isOwnCopy(earlier) ? { pin: earlier, steps: [] } : planOwnCopy(repo);
}

function planWorkflow(repo: Repository, file: WorkflowFile, text: string): Step[] {
  const { name, path, bytes } = file;
  if (stampStateOf(bytes, text) === 'current') return [];
  const write = ensureFile(path, join(repo.root, path), text);
  if (!bytes || isUntouched(file)) return write;
  const copy = `${ARCHIVE_FOLDER}/${copyName(name.replace('.yml', ''), bytes, '.yml')}`;
  refuseLinks(repo.root, copy);
  return [...ensureFile(copy, join(repo.root, copy), bytes), ...write];
}

function planFileRemoval(repo: Repository, path: string): Step[] {
  return withoutEmptyFolders(ensureFile(path, join(repo.root, path), undefined), repo.root, path);
}

/** Removes the copies of the program that the `leaving` workflows ran, unless something still needs them. */
function planCopyRemoval(
  repo: Repository,
  files: readonly WorkflowFile[],
  leaving: readonly WorkflowFile[],
  wanted?: Pin,
): Step[] {
  const staying = files.filter((file) => !leaving.includes(file));
  const isNeeded = (path: string): boolean =>
    path === wanted?.source || staying.some(({ bytes }) => textOf(bytes).includes(path));
  const copies = leaving.flatMap(({ pin }) => (pin && isOwnCopy(pin) ? [pin.source] : []));
  return [...new Set(copies)]
    .filter((path) => !isNeeded(path))
    .flatMap((path) => planFileRemoval(repo, path));
}

function noteOnSkipped({ path, state }: WorkflowFile): string[] {
  const adopt = `\`git handoff install --github --adopt\` replaces it, and keeps it under ${ARCHIVE_FOLDER}/`;
  if (state === 'edited') return [`${path} was edited, so it is not upgraded; ${adopt}`];
  if (state === 'foreign') return [`${path} is not from install, so it is left alone; ${adopt}`];
  return [];
}

function noteOnTarball({ root }: Repository, pin: Pin | undefined): string[] {
  if (pin?.kind !== 'tarball') return [];
  const isReachable = !isBeyondLink(root, pin.source) && !pin.source.split('/').includes('..');
  const bytes = isReachable ? readIfFile(join(root, pin.source)) : undefined;
  if (bytes && hashOf(bytes, 64) === pin.hash) return [];
  return [
    `${pin.source} is missing or is not the file that the workflows pin, so they will fail; restore it, or run \`git handoff install --github --from <tarball>\``,
  ];
}

async function refuseLostFiles(repo: Repository, steps: readonly Step[], pin: Pin): Promise<void> {
  const paths = topicsOf(steps).filter((path) => path.startsWith('.github/'));
  for (const path of paths) await refuseUncommittable(repo, path);
  if (paths.includes(pin.source)) await refuseConverted(repo, pin.source);
}

export async function planWorkflows(
  repo: Repository,
  trunk: string | undefined,
  choices: WorkflowChoices,
): Promise<WorkflowPlan> {
  if (trunk === undefined) return NO_WORKFLOWS;
  const files = readWorkflows(repo);
  const written = files.filter((file) => isToBeWritten(file, choices));
  const skipped = files.filter((file) => !written.includes(file));
  const notes = skipped.flatMap(noteOnSkipped);
  const earlier = [...written, ...skipped].find((file) => file.pin)?.pin;
  // A teammate with an older version must not take the whole team back.
  const wouldDowngrade = !choices.github && earlier && isFromNewerVersion(earlier);
  if (written.length === 0 || wouldDowngrade) return { ...NO_WORKFLOWS, notes };

  const { pin, steps } = await choosePin(repo, earlier, choices.from);
  if (pin === earlier) notes.push(...noteOnTarball(repo, pin));
  for (const file of written)
    steps.push(...planWorkflow(repo, file, workflowText(file.name, trunk, pin)));
  await refuseLostFiles(repo, steps, pin);
  steps.push(
    ...withDetail('which is no longer run, and goes', planCopyRemoval(repo, files, written, pin)),
  );
  const paths = [...topicsOf(steps), ...(pin.kind === 'tarball' ? [pin.source] : [])];
  return { steps, paths: [...new Set(paths)], notes };
}

export function planWorkflowRemoval(repo: Repository): Step[] {
  const files = readWorkflows(repo);
  const leaving = files.filter(isUntouched);
  return [
    ...leaving.flatMap(({ path }) => planFileRemoval(repo, path)),
    ...planCopyRemoval(repo, files, leaving),
  ];
}

// What `doctor` says about the workflows. None of it stops a hook here, so these are notes.
import { Refusal } from '../../core/errors.js';
import type { Repository } from '../../repo/repository.js';
import { topicsOf } from '../steps.js';
import { planWorkflows } from './plan.js';
import { configuredTrunk } from './trunk.js';
import { readWorkflows } from './workflow-files.js';

export async function notesOnWorkflows(repo: Repository): Promise<string[]> {
  const paths = readWorkflows(repo).flatMap(({ path, bytes }) => (bytes ? [path] : []));
  if (paths.length === 0) return [];
  try {
    const { steps, notes } = await planWorkflows(repo, await configuredTrunk(repo), {});
    const changed = topicsOf(steps);
    if (changed.length === 0) return notes;
    const behind = paths.filter((path) => changed.includes(path));
    const names = (behind.length > 0 ? behind : changed).join(' and ');
    return [...notes, `behind this version: ${names}; \`git handoff install\` upgrades that`];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [`the workflows are behind, and cannot be upgraded: ${error.message}`];
  }
}

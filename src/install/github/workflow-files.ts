// The two workflows as they are in the work tree.
import { join } from 'node:path';
import { textOf } from '../../core/text.js';
import { isBeyondLink } from '../../repo/files.js';
import type { Repository } from '../../repo/repository.js';
import { stampStateOf } from '../stamp.js';
import { readIfFile } from '../steps.js';
import type { Pin } from './pin.js';
import { pinIn, WORKFLOW_NAMES } from './workflow-text.js';

export interface WorkflowFile {
  name: string;
  path: string;
  bytes: Buffer | undefined;
  /** `untouched` is as some version of `install` wrote it. */
  state: 'missing' | 'untouched' | 'edited' | 'foreign';
  pin: Pin | undefined;
}

export function readWorkflows({ root }: Repository): WorkflowFile[] {
  return WORKFLOW_NAMES.map((name) => {
    const path = `.github/workflows/${name}`;
    const bytes = isBeyondLink(root, path) ? undefined : readIfFile(join(root, path));
    const stamp = stampStateOf(bytes, '');
    const state = stamp === 'current' || stamp === 'behind' ? 'untouched' : stamp;
    return { name, path, bytes, state, pin: pinIn(textOf(bytes)) };
  });
}

export function isUntouched({ state }: WorkflowFile): boolean {
  return state === 'untouched';
}

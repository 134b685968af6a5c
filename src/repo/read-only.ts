import { Refusal } from '../core/errors.js';

export function isReadOnly(): boolean {
  return !['', '0', 'false'].includes(process.env.HANDOFF_READONLY?.toLowerCase() ?? '');
}

export function refuseIfReadOnly(): void {
  if (isReadOnly())
    throw new Refusal('HANDOFF_READONLY is set, so nothing was written; unset it to write');
}

// Flags that several commands share, and the parsing of their values.
import { UsageError } from '../core/errors.js';

export const AGENT_FLAG = {
  value: 'NAME',
  help: 'who is writing (default: $HANDOFF_AGENT, else the coding agent that runs this)',
} as const;
export const REV_FLAG = {
  value: 'REV',
  help: 'read a commit instead of the working tree',
} as const;
export const JSON_FLAG = { help: 'print JSON' } as const;

export function numberFrom(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text)) throw new UsageError(`--${flag} takes a whole number, not "${text}"`);
  return Number(text);
}

export function splitOnCommas(values: readonly string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(','));
}

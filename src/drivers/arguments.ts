import { readFileSync } from 'node:fs';
import type { DriverCall } from '../merge-sides/driver-call.js';
import { writeAtomically } from '../repo/files.js';

export interface DriverArguments extends DriverCall {
  markerSize: number;
  path: string;
  /** Hands git the merged file. */
  answer(merged: string | Buffer): Promise<void>;
}

/** Git before 2.44 passes the placeholder itself. */
function labelFrom(argument = ''): string {
  return /^%[SXY]$/.test(argument) ? '' : argument;
}

/** The arguments are `%O %A %B %L %P %S %X %Y`. */
export function readArguments(args: readonly string[]): DriverArguments {
  const [
    baseFile = '',
    ourFile = '',
    theirFile = '',
    markerSize,
    path = '',
    baseLabel,
    ourLabel,
    theirLabel,
  ] = args;
  return {
    contents: {
      base: readFileSync(baseFile),
      ours: readFileSync(ourFile),
      theirs: readFileSync(theirFile),
    },
    labels: {
      base: labelFrom(baseLabel),
      ours: labelFrom(ourLabel),
      theirs: labelFrom(theirLabel),
    },
    markerSize: Number(markerSize) || 7,
    path,
    answer: (merged) => writeAtomically(ourFile, merged, { durable: false }),
  };
}

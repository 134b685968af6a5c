import { readFileSync } from 'node:fs';
import type { Sides } from '../merge/events.js';

/** What git hands a driver: `%O %A %B %L %P %S %X %Y`. */
export interface DriverCall {
  files: Sides<string>;
  contents: Sides<Buffer>;
  markerSize: number;
  path: string;
  /** Empty before git 2.44, which passes the placeholders through. */
  labels: Sides<string>;
}

export function readCall([
  base = '',
  ours = '',
  theirs = '',
  markerSize,
  path = '',
  ...labels
]: readonly string[]): DriverCall {
  const [baseLabel = '', ourLabel = '', theirLabel = ''] = labels.map((label) =>
    /^%[SXY]$/.test(label) ? '' : label,
  );
  return {
    files: { base, ours, theirs },
    contents: { base: readFileSync(base), ours: readFileSync(ours), theirs: readFileSync(theirs) },
    markerSize: Number(markerSize) || 7,
    path,
    labels: { base: baseLabel, ours: ourLabel, theirs: theirLabel },
  };
}

// Prints the tables of docs/performance.md. Arguments pick parts by name; SEED picks the journals.
import { comparisons } from './comparisons.ts';
import { cold, everyday, shapes } from './everyday.ts';
import { growth } from './growth.ts';
import { large } from './large-inputs.ts';
import { reading } from './reading.ts';

const PARTS = { everyday, reading, cold, shapes, growth, large, comparisons };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.filter((name) => !(name in PARTS));
if (unknown.length > 0)
  throw new Error(
    `no such part: ${unknown.join(', ')}; the parts are ${Object.keys(PARTS).join(', ')}`,
  );
for (const name of chosen) PARTS[name]();

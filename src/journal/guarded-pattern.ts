// A pattern such as `^(\w+ ?)+$` in a repository's schema can take years on an ordinary sentence, and git would hang.
import { createContext, Script } from 'node:vm';
import { Refusal } from '../core/errors.js';
import { SCHEMA_FILE } from '../core/layout.js';
import { oneLine, shorten } from '../core/text.js';

export interface Pattern {
  test(text: string): boolean;
  /** ajv tells patterns apart by this. */
  toString(): string;
}

const PATIENCE_MS = 2000;
/** Only a group that repeats can make the time double with each character. */
const REPEATED_GROUP = /\)[*+{]/;

/** A regular expression that gives up. Only code that `node:vm` runs can be interrupted. */
export function guardedPattern(source: string, flags: string): Pattern {
  const pattern = new RegExp(source, flags);
  if (!REPEATED_GROUP.test(source)) return pattern;
  const context = createContext({ pattern, text: '' });
  const script = new Script('pattern.test(text)');

  function test(text: string): boolean {
    context.text = text;
    try {
      return script.runInContext(context, { timeout: PATIENCE_MS }) as boolean;
    } catch {
      throw new Refusal(
        `${SCHEMA_FILE}: the pattern ${shorten(oneLine(source), 80)} takes too long on an event's text; write it without a repeat inside a repeat`,
      );
    }
  }

  return { test, toString: () => pattern.toString() };
}

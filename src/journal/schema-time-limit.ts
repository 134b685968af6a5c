// A pattern such as `^(\w+ ?)+$` in a repository's schema can take years on an ordinary sentence, and git would hang.
import { type Context, createContext, runInContext } from 'node:vm';
import type { ValidateFunction } from 'ajv';
import { errorCode, Refusal } from '../core/errors.js';
import { SCHEMA_FILE } from '../core/layout.js';

const LEAST_MS = 3000;
/** A twentieth of the usual speed. */
const BYTES_PER_MS = 1000;
let context: Context | undefined;

/** Checks this many bytes of events, with a limit if there is such a schema. Only what `node:vm` calls can be interrupted. */
export function withinSchemaTimeLimit<T>(
  ownSchema: ValidateFunction | undefined,
  bytes: number,
  check: () => T,
): T {
  if (!ownSchema) return check();
  context ??= createContext();
  context.check = check;
  try {
    const timeout = LEAST_MS + Math.round(bytes / BYTES_PER_MS);
    return runInContext('check()', context, { timeout }) as T;
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Refusal(
      `${SCHEMA_FILE}: checking events against it takes too long; look for a pattern with a repeat inside a repeat, such as (\\w+ ?)+`,
    );
  } finally {
    context.check = undefined;
  }
}

import type { ValidateFunction } from 'ajv';
import { errorMessage } from '../core/errors.js';
import type { Finding } from '../core/findings.js';
import { hashOf } from '../core/hash.js';
import { SCHEMA_FILE } from '../core/layout.js';
import type { Snapshot } from '../core/snapshot.js';
import { configFault } from '../journal/config.js';
import { isHelpersSchema } from '../journal/python-helper.js';
import { PUBLISHED_SCHEMA } from '../journal/schema.js';
import type { Cache } from '../cache/cache.js';
import { readDataFile } from './read-config.js';

export interface OwnSchema {
  hash: string;
  /** Compiling costs more than a whole warm run, so it waits until there is an event to check. */
  validator(): Promise<ValidateFunction>;
}

/** The repository's `.handoff/schema.json`, unless it is missing, the stock one or (with a finding added) unusable. */
export async function readOwnSchema(
  snapshot: Snapshot,
  cache: Cache,
  findings: Finding[],
): Promise<OwnSchema | undefined> {
  const file = await readDataFile(snapshot, SCHEMA_FILE, findings);
  const json = JSON.stringify(file?.value);
  if (!file || json === JSON.stringify(PUBLISHED_SCHEMA) || isHelpersSchema(file.value))
    return undefined;
  let compiled: Promise<ValidateFunction> | undefined;
  function validator(): Promise<ValidateFunction> {
    compiled ??= import('../journal/compile-schema.js').then(({ compileSchema }) =>
      compileSchema(file?.value),
    );
    return compiled;
  }
  const schema: OwnSchema = { hash: hashOf(json), validator };
  if (cache.read('usable schema') === schema.hash) return schema;
  try {
    await schema.validator();
  } catch (error) {
    findings.push(configFault(SCHEMA_FILE, `not a usable JSON Schema (${errorMessage(error)})`));
    return undefined;
  }
  cache.write('usable schema', schema.hash);
  return schema;
}

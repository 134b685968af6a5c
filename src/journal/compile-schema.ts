// Bundled apart, and loaded only for a repository that has a schema of its own.
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** A keyword of another draft would be passed over in silence, so an unknown draft is refused. */
function dialectOf(uri: unknown): typeof Ajv | typeof Ajv2019 | typeof Ajv2020 {
  if (uri === undefined) return Ajv2020;
  const draft = /json-schema\.org\/(.*?)\/?schema#?$/.exec(String(uri))?.[1];
  if (draft === '' || draft === 'draft/2020-12') return Ajv2020;
  if (draft === 'draft/2019-09') return Ajv2019;
  if (draft === 'draft-06' || draft === 'draft-07') return Ajv;
  throw new Error('$schema must name draft 6, 7, 2019-09 or 2020-12');
}

export function compileSchema(schema: unknown): ValidateFunction {
  if (typeof schema !== 'object' || schema === null || Array.isArray(schema))
    throw new Error('it must be an object');
  // An asynchronous validator would answer with a promise, which passes for "valid".
  const { $schema, ...rules } = { ...schema, $async: false } as Record<string, unknown>;
  const Dialect = dialectOf($schema);
  const ajv = new Dialect({
    allErrors: true,
    strict: false,
    validateSchema: false,
    meta: false,
    logger: false,
  });
  addFormats(ajv, { keywords: false });
  const validate = ajv.compile(rules);
  try {
    validate({});
  } catch {
    throw new Error('a $ref leads back to itself without end');
  }
  return validate;
}

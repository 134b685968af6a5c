// Bundled apart, and loaded only for a repository that has a schema of its own.
import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

export function compileSchema(schema: unknown): ValidateFunction {
  if (typeof schema !== 'object' || schema === null || Array.isArray(schema))
    throw new Error('it must be an object');
  // An asynchronous validator would answer with a promise, which passes for "valid".
  const { $schema, ...rules } = { ...schema, $async: false } as Record<string, unknown>;
  const Dialect = /draft-0\d|2019-09/.test(String($schema)) ? Ajv : Ajv2020;
  const ajv = new Dialect({
    allErrors: true,
    strict: false,
    validateSchema: false,
    meta: false,
    logger: false,
  });
  addFormats(ajv, { keywords: false });
  return ajv.compile(rules);
}

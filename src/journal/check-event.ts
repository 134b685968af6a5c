import type { ErrorObject, ValidateFunction } from 'ajv';
import validateShape from '#event-validator';
import type { Problem } from '../core/findings.js';
import { SCHEMA_FILE } from '../core/layout.js';
import { MAX_NESTING } from '../core/limits.js';
import { targetOf } from './entry.js';
import { CONTEXT_STATUSES, type JournalEvent } from './event.js';
import { isReadableForHelper, UNREADABLE_TO_HELPER } from './python-helper.js';
import { NOT_BLANK } from './schema.js';
import { instantOf } from './timestamp.js';

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const key in value)
    if (nestsDeeperThan((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}

function describe({ instancePath, keyword, params, message }: ErrorObject): string {
  const field = instancePath.slice(1).replaceAll('/', '.') || 'the event';
  if (keyword === 'required') return `${field} lacks "${params.missingProperty}"`;
  if (keyword === 'pattern' && ['\\S', NOT_BLANK].includes(params.pattern))
    return `${field} must not be blank`;
  if (keyword === 'const') return `${field} must be ${JSON.stringify(params.allowedValue)}`;
  if (keyword === 'enum') return `${field} must be one of ${JSON.stringify(params.allowedValues)}`;
  if (keyword === 'additionalProperties')
    return `${field} must not have "${params.additionalProperty}"`;
  return `${field} ${message}`;
}

function schemaFaults(validate: ValidateFunction, value: unknown): string[] {
  try {
    return validate(value) ? [] : (validate.errors ?? []).map(describe);
  } catch (error) {
    if (error instanceof RangeError)
      return ['the event meets a $ref that leads back to itself without end'];
    throw error;
  }
}

function refersToItself({ id, resolves, supersedes }: JournalEvent): boolean {
  const namesItself = (refs: string[] = []): boolean =>
    refs.some((ref) => targetOf(ref.trim()) === id.trim());
  return namesItself(resolves) || namesItself(supersedes);
}

type Checked = { event: JournalEvent; time: number } | { faults: string[] };

/** One parsed line as an event with its instant, or everything that is wrong with it. `ownSchema` is the repository's, which may add rules. */
export function checkEvent(value: unknown, ownSchema?: ValidateFunction): Checked {
  if (nestsDeeperThan(value, MAX_NESTING))
    return { faults: [`the event is past the limit of ${MAX_NESTING} levels of nesting`] };
  const faults = schemaFaults(validateShape, value);
  const { ts, context_status: contextStatus } = (value ?? {}) as Partial<Record<string, unknown>>;
  const time = typeof ts === 'string' ? instantOf(ts) : undefined;
  if (typeof ts === 'string' && time === undefined)
    faults.push('ts must be an ISO 8601 time with a zone, such as 2026-07-05T14:31:00Z');
  if (
    typeof contextStatus === 'string' &&
    !CONTEXT_STATUSES.includes(contextStatus.toLowerCase())
  ) {
    faults.push(`context_status must be one of ${CONTEXT_STATUSES.join(', ')}`);
  }
  if (time === undefined || faults.length > 0) return { faults };

  const event = value as JournalEvent;
  if (refersToItself(event)) return { faults: [`event ${event.id} refers to itself`] };
  const ownFaults = ownSchema ? schemaFaults(ownSchema, value) : [];
  if (ownFaults.length > 0)
    return { faults: ownFaults.map((fault) => `${fault} (a rule of ${SCHEMA_FILE})`) };
  return { event, time };
}

const EMAIL_ADDRESS = /(?<=[\w+])(?<!\bgit)@[a-z][a-z\d-]*(?:\.[a-z\d-]+)*\.[a-z]{2,}\b/i;

const NO_AGENT = {
  message: 'the event names no agent',
  fix: 'pass --agent or set HANDOFF_AGENT when adding events',
};
const PERSONAL_DATA = {
  message: 'the event holds an e-mail address',
  fix: 'keep personal data out of the journal',
};

/** What is legal but unwise. */
export function eventAdvice(event: JournalEvent, line: string): Problem[] {
  const advice: Problem[] = [];
  const agent = event.agent?.name;
  if (!agent || agent === 'unknown-agent') advice.push(NO_AGENT);
  if (line.includes('@') && EMAIL_ADDRESS.test(line)) advice.push(PERSONAL_DATA);
  if (!isReadableForHelper(event, line)) advice.push(UNREADABLE_TO_HELPER);
  return advice;
}

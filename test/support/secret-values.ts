// Makes up secret-looking values from a seed, so that none is written in this repository.
import { createHash } from 'node:crypto';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const UPPER = LOWER.toUpperCase();
const DIGITS = '0123456789';
const WORDS = 'amber walrus maple rocket violet harbor pepper winter copper meadow'.split(' ');

export function valuesFrom(seed) {
  let draws = 0;
  const below = (limit) =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const pick = (items) => items[below(items.length)];
  const from = (letters) => (length) => Array.from({ length }, () => pick(letters)).join('');
  const mixed = from(LOWER + UPPER + DIGITS);
  const hex = from('0123456789abcdef');
  const digits = from(DIGITS);
  const word = () => pick(WORDS);
  const capitalised = () => word().replace(/^./, (letter) => letter.toUpperCase());
  const encoded = (text) => Buffer.from(text).toString('base64url');
  return {
    mixed,
    hex,
    digits,
    word,
    lower: from(LOWER + DIGITS),
    upper: from(UPPER + DIGITS),
    base64: from(`${LOWER}${UPPER}${DIGITS}+/`),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    jwt: () => [encoded('{"alg":"HS256"}'), encoded(`{"sub":"${hex(8)}"}`), mixed(43)].join('.'),
    /** As a password manager makes them. */
    generated: () => mixed(5) + pick('!@#%^*') + mixed(6) + digits(1) + mixed(2),
    /** As people make them up. */
    chosen: () =>
      pick([
        () => `${capitalised()}20${digits(2)}!`,
        () => `${capitalised()}${capitalised()}${digits(2)}`,
        () => `${capitalised()}@${digits(3)}`,
        () => `${capitalised()}_${capitalised()}${digits(2)}`,
        () => `${capitalised().replace(/[ae]/, '4').replace('o', '0')}#${digits(1)}`,
      ])(),
    weak: () => word() + digits(2),
  };
}

/** Fills in each `«kind»` or `«kind length»` of a sentence. A bare `«»` splits a marker that scanners look for. */
export function filledIn(sentence, values) {
  return sentence.replace(/«(\w*) ?(\d*)»/g, (_, kind, length) =>
    kind === '' ? '' : values[kind](Number(length)),
  );
}

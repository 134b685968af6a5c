// Decides whether a value is a secret. The looser its tie to a label, the more its own shape must show.
import { isHarmless } from './harmless.js';
import { hasBothCases, hasRandomPart, isHex, isUuid, looksRandom } from './randomness.js';

/**
 * - `literal`: `"password": "x"`, `DB_PASSWORD=x`, or a place in a URL or a command that only a secret takes
 * - `assigned`: `password=x`, where x may also be the name of a variable
 * - `stated`: `password: x` or `the password is x`, where x may also be the next word of a sentence
 * - `nearby`: x is somewhere in a sentence about a password
 */
export type Tie = 'literal' | 'assigned' | 'stated' | 'nearby';

/** `userPassword`, `hashed_pw` or `prod-db-credentials-v2`. */
function isName(value: string): boolean {
  if (hasRandomPart(value)) return false;
  if (/^[a-z][a-z\d]*(?:[_.:-][a-z\d]+)+$/.test(value)) return true;
  return /^_?[A-Za-z][a-z]+(?:[A-Z][A-Za-z]+|V\d|2[A-Z][A-Za-z]+)+$/.test(value);
}

function hasPasswordSymbol(value: string): boolean {
  return /[!@#$%^&*+?~]/.test(value);
}

/** What people make up under the usual rules: `hunter22`, `Summer2031!`, `Blue_Falcon9`. */
function looksChosen(value: string): boolean {
  if (!/[a-z]/i.test(value) || /[^!-~]/.test(value)) return false;
  if (/^[a-z]+(?:[_-][a-z]+)+[_-]?(?:\d{4}|(?<=[a-z])\d\d)$/.test(value)) return true;
  if (isName(value)) return false;
  if (/\d/.test(value)) return true;
  return hasPasswordSymbol(value.slice(1, -1)) && !/^[a-z+&*]+$/i.test(value);
}

/** Commits, events and requests have such ids, so a sentence is full of them. */
function looksLikeId(value: string): boolean {
  return isUuid(value) || isHex(value) || /^[a-z]{2,8}_(?:\d|[A-Za-z\d]{14}$)/.test(value);
}

function looksGenerated(value: string): boolean {
  return hasBothCases(value) && looksRandom(value) && !looksLikeId(value);
}

function hasPasswordShape(value: string, tie: Tie): boolean {
  if (tie === 'literal') return true;
  if (tie === 'assigned') return looksChosen(value) || looksRandom(value) || /^[a-z]+$/.test(value);
  if (tie === 'stated') return looksChosen(value) || (looksRandom(value) && value.length >= 10);
  if (value.length < 7 || /[=\\]/.test(value)) return false;
  if (!looksChosen(value)) return value.length >= 12 && looksGenerated(value);
  // One word with a short number is more often a product, such as `Android14`.
  const endsInNumber = /^[A-Z][a-z]{2,}(?:[_-]?[A-Z][a-z]+[_-]?\d{1,4}|[_-]?\d{4}|123)$/.test(
    value,
  );
  // A short name such as `Pixel8a` spells few words too.
  return hasPasswordSymbol(value) || endsInNumber || (value.length >= 10 && looksGenerated(value));
}

export function isPassword(value: string, tie: Tie): boolean {
  if (value.length < 6) return false;
  const isPin = /^\d{6,}$/.test(value) && !'1234567890'.startsWith(value);
  if (isPin) return tie === 'literal' || tie === 'assigned';
  return hasPasswordShape(value, tie) && !isHarmless(value);
}

/** For a place that holds all kinds of words, where only a generator's output tells. */
export function isGenerated(value: string): boolean {
  return value.length >= 12 && looksGenerated(value) && !isHarmless(value);
}

function hasKeyShape(value: string, tie: Tie): boolean {
  if (tie === 'nearby') return /^[\w+/.~-]{20,}=*$/.test(value) && looksGenerated(value);
  const isRandom = isUuid(value) || hasRandomPart(value);
  if (tie === 'stated' && !hasBothCases(value)) return isRandom && value.length >= 16;
  return isRandom && value.length >= 12;
}

/** Keys and tokens come from a generator, so words never pass for one. */
export function isKey(value: string, tie: Tie): boolean {
  const isPublic = /^(?:pk[_.]|ssh-|AAAA[BC]3Nza|age1|sha\d+[:-])/i.test(value);
  return hasKeyShape(value, tie) && !isPublic && !isHarmless(value);
}

/** What is called a secret may be generated or made up, but more often is the name of one. */
export function isSharedSecret(value: string, tie: Tie): boolean {
  if (isKey(value, tie)) return true;
  if (tie === 'nearby') return false;
  if (tie === 'stated') return isPassword(value, 'nearby');
  return looksChosen(value) && !isHarmless(value);
}

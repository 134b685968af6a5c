// Tells what a generator wrote from what a person named, without a dictionary.

/** `getOAuth2URL` has the pieces get, O, Auth, 2 and URL. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** The consonants that an English word can start with, and end in. */
const WORD_START =
  /^(?:[^aeiouy]?|[bcfgps]l|[bcdfgptw]r|[cgpstw]h|s[ckmnpqtw]|s[cpt][hlr]|[ct]hr|[dt]w|kn)[aeiouy]/i;
const WORD_END =
  /[aeiouy](?:[^aeiouy]?|[lnrw][^aeiouy]|[cfpsx]t|[cgpst]h|[cs]k|m[bnp]|ff|ss|gn|[nrt]ch|ght|n?gth|mpt)s?$/i;
/** More than this says nothing new about a value. */
const SAMPLE_LENGTH = 96;

function isPronounceable(piece: string): boolean {
  if (piece.length < 3 || !/[aeiouy]/i.test(piece)) return false;
  if (!WORD_START.test(piece) || !WORD_END.test(piece)) return false;
  return !/[^aeiouy]{5}|q[^ul]|[jvz][^aeiouys]|[^aeiouybdn][jx]/i.test(piece);
}

/** The part of a value's letters and digits that spell words, from 0 to 1. */
function shareOfWords(value: string): number {
  let inWords = 0;
  let inAll = 0;
  for (const piece of value.slice(0, SAMPLE_LENGTH).match(PIECE) ?? []) {
    inAll += piece.length;
    if (isPronounceable(piece)) inWords += piece.length;
  }
  return inAll === 0 ? 1 : inWords / inAll;
}

export function isHex(value: string): boolean {
  return /^[\da-f]+$/i.test(value);
}

export function isUuid(value: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
}

export function hasBothCases(value: string): boolean {
  return /[a-z]/.test(value) && /[A-Z]/.test(value);
}

export function looksRandom(value: string): boolean {
  if (value.length < 8 || !/[a-z]/i.test(value)) return false;
  if (isHex(value)) return true;
  // Names such as `k8s-v2-db` spell few words too, but their parts are short.
  if (!hasBothCases(value) && !/[a-z\d]{8}/i.test(value)) return false;
  const numbersInside = value.slice(0, SAMPLE_LENGTH).match(/[a-z]\d+(?=[a-z])/gi) ?? [];
  if (numbersInside.length >= 4) return true;
  return shareOfWords(value) < 0.55;
}

/** Whether a value is random, or has a long random part after a readable prefix. */
export function hasRandomPart(value: string): boolean {
  const parts = value.slice(0, 2 * SAMPLE_LENGTH).match(/[a-z\d]{16,}/gi) ?? [];
  return looksRandom(value) || parts.some(looksRandom);
}

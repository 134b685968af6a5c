// Finds the words that make a sentence worth reading, such as `token` and `login`, in one pass over a text.

import { KEY_ABROAD, PASSWORD_ABROAD } from './languages.js';

/** How each of `LABEL_WORD` and `LOGIN_WORD` begins. The search for these is quicker than for the whole words. */
const ENGLISH_CUE =
  /pass|pw|psk|pat\b|secret|token|key|bearer|auth|cred|cookie|seed|log(?:in)?|sign|account|user|admin|root/;
const CUE = new RegExp(`${ENGLISH_CUE.source}|${PASSWORD_ABROAD}|${KEY_ABROAD}`, 'gi');
const EVERYDAY_CUE = /token|key|log|user|auth/y;
/** From the end of an event's summary to details that are one word, which may be the value that it announces. */
export const UP_TO_LONE_DETAILS = String.raw`",(?:"agent":\{[^{}]{0,300}\},)?"details":"(?=[^\s"]{7,200}")`;
const END_OF_JSON_STRING = new RegExp(String.raw`(?!${UP_TO_LONE_DETAILS})"(?:,"|\][,}]|\})`, 'y');
/** In `use x as the token`, the value comes first. */
const AFTER_ARTICLE = /(?<= (?:as|is|for) [\w ]{2,30})/y;
/** A value that starts further away is not tied to its cue. */
const REACH = 100;
const PLAIN_WORDS = /[a-z ]*/y;

function isAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** Where the search can go on, if only lower-case words follow an everyday cue. This settles most cues. */
function endOfPlainTalk(text: string, start: number): number {
  // After `password` or `Bearer`, even letters alone may be a value.
  if (!isAt(EVERYDAY_CUE, text, start) || isAt(AFTER_ARTICLE, text, start)) return start;
  isAt(PLAIN_WORDS, text, start);
  const end = PLAIN_WORDS.lastIndex;
  return isAt(END_OF_JSON_STRING, text, end) ? end : end - REACH;
}

/** Where each cue starts. */
export function cuesIn(text: string): number[] {
  const starts: number[] = [];
  for (let found = CUE.exec(text); found; found = CUE.exec(text)) {
    const end = endOfPlainTalk(text, found.index);
    if (end > found.index) CUE.lastIndex = end;
    else starts.push(found.index);
  }
  return starts;
}

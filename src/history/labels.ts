// The label with which a task's text opens: `1.2`, `[1.2]`, `1.A.2`, `T1`, `B1` or `**Task 2.1**:`.

export interface Labelled {
  label: string;
  /** What follows the label. */
  text: string;
  /** False where it may be the first word of the text instead, as in `S3 bucket`. */
  isCertain: boolean;
}

const LABELLED_TEXT = new RegExp(
  [
    /^(?<bold>\*\*)?/,
    /(?<word>[Tt]ask |TASK )?/,
    /(?<label>(?:[A-Z]{1,4}[-.]?)?\d+[a-z]?(?:(?:\.[A-Z])?\.\d+[a-z]?)*)/,
    /(?<closing>[.:)]?(?:\*\*)?:?)/,
    /(?:(?: |： ?)(?<text>.*))?$/,
  ]
    .map(({ source }) => source)
    .join(''),
);
/** `1.2` and `T7`, and what opens a series, such as `B1`. */
const PLAINLY_A_LABEL = /^(?:T?\d|[A-Z]\.?0*1$)/;

/** `[1.2]` or `[T1]`, and the same as code. Anything else there is more often a tag or a word, such as `[P1]`. */
const ENCLOSED_LABEL = /(?<=^|^\*\*)[`[](\d+(?:\.\d+)+|T\d+)[`\]](?=[:* ])/;
const STRUCK_THROUGH = /^~~(.+?)~~/;

export function withoutStrike(wording: string): string {
  return wording.replace(STRUCK_THROUGH, '$1');
}

export function splitLabel(wording: string): Labelled | undefined {
  const plain = withoutStrike(wording).replace(ENCLOSED_LABEL, '$1');
  const { bold, word, label, closing, text = '' } = LABELLED_TEXT.exec(plain)?.groups ?? {};
  if (!label) return undefined;
  // In `**1.2 Write it** now`, the bold goes on past the label.
  const isStillBold = bold && !closing?.includes('**');
  return {
    label,
    text: isStillBold ? `**${text}` : text,
    isCertain: Boolean(word || closing) || PLAINLY_A_LABEL.test(label),
  };
}

// Joins many short texts into few long ones, since each search has a fixed cost.

/** No pattern reaches across this from one text into the next. */
const SEPARATOR = ' \0\n';

interface Batch {
  content: string;
  /** Which text a position of the content is in, and where in it. */
  locate: (position: number) => { index: number; start: number };
}

function lastAtOrBefore(starts: readonly number[], position: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((starts[middle] ?? 0) <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A text is never split, so a batch may be longer than `size`. */
export function* batchesOf(texts: readonly string[], size: number): Generator<Batch> {
  let next = 0;
  while (next < texts.length) {
    const first = next;
    const starts: number[] = [];
    for (let length = 0; length < size && next < texts.length; next++) {
      starts.push(length);
      length += (texts[next]?.length ?? 0) + SEPARATOR.length;
    }
    yield {
      content: texts.slice(first, next).join(SEPARATOR),
      locate(position) {
        const part = lastAtOrBefore(starts, position);
        return { index: first + part, start: position - (starts[part] ?? 0) };
      },
    };
  }
}

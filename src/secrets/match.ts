/** A secret at its place in a text. */
export interface Match {
  kind: string;
  value: string;
  /** Where the value starts. */
  start: number;
  /** The value with the label or the URL that gave it away. */
  context: string;
}

/** The match for a regular expression with the `d` flag and a group named `value`. */
export function matchOf(kind: string, found: RegExpMatchArray): Match {
  return {
    kind,
    value: found.groups?.value ?? '',
    start: found.indices?.groups?.value?.[0] ?? 0,
    context: found[0],
  };
}

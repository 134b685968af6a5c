// The report's page imports this too, so it uses nothing of Node's.

/** Text in one case and one normal form, so that `STRASSE` finds `Straße` and `é` finds `e` with an accent added. */
export function folded(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toUpperCase();
  const upper = text.normalize('NFKC').toLowerCase().toUpperCase().normalize('NFKC');
  // In Turkish, the capital of `i` has a dot.
  return upper.replaceAll('\u0130', 'I').replace(/\s/g, ' ');
}

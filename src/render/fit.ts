// Fits sections of text into a number of bytes, and says what had to go.

export interface TextSection {
  title: string;
  /** Most important first. Each is one or more lines, and is shown whole or not at all. */
  entries: string[];
  /** How many entries there are in all, with those that were too unimportant to be given. */
  total: number;
  /** How to see the rest. */
  seeRest: string;
}

function sectionText({ title, entries, total, seeRest }: TextSection, count: number): string {
  const lines = [`## ${title}`, ...entries.slice(0, count)];
  if (total > count) lines.push(`(${total - count} more: ${seeRest})`);
  return lines.join('\n');
}

/** Sections take turns to add an entry, so that a long one cannot crowd the others out. */
export function fitSections(
  opening: string,
  sections: readonly TextSection[],
  closing: string,
  maxBytes: number,
): string {
  const shown = sections.filter(({ total }) => total > 0).map((section) => ({ section, count: 0 }));
  const text = (): string =>
    `${[opening, ...shown.map(({ section, count }) => sectionText(section, count)), closing].join('\n\n')}\n`;
  let growing = shown;
  while (growing.length > 0) {
    growing = growing.filter((each) => {
      if (each.count === each.section.entries.length) return false;
      each.count++;
      if (Buffer.byteLength(text()) <= maxBytes) return true;
      each.count--;
      return false;
    });
  }
  return text();
}

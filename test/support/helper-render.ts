/** HANDOFF.md as the Python helper lays it out, for a journal of blockers. */
export function helperRender(events) {
  const newest = events.toSorted((a, b) => (a.ts < b.ts ? 1 : -1));
  const bullet = ({ ts, type, summary }) => `- \`${ts}\` [main] **${type}** — ${summary}`;
  return [
    '# Handoff',
    '> Generated from `.handoff/events/**.jsonl`.',
    '## Blockers / risks',
    newest
      .slice(0, 8)
      .map((event) => `${bullet(event)} <!-- handoff-ref: ${event.id} -->`)
      .join('\n'),
    '## Next actions',
    '- None recorded.',
    '## Recent event journal',
    `${newest.slice(0, 20).map(bullet).join('\n')}\n`,
  ].join('\n\n');
}

import { batchOf } from './checkout.ts';

const TYPES_BY_TITLE = {
  'Active work': ['session_start', 'plan', 'todo'],
  Decisions: ['decision'],
  'Blockers / risks': ['blocker', 'risk', 'question'],
  'Validation status': ['validation'],
};

function bullet({ ts, git, type, summary }) {
  return `- \`${ts}\` [${git.branch}] **${type}** — ${summary}`;
}

function withRef(text, ref) {
  return `${text} <!-- handoff-ref: ${ref} -->`;
}

function actionBullets({ id, git, next_actions: actions = [] }) {
  return actions.map((text, index) =>
    withRef(`- [${git.branch}] ${text}`, `${id}#next:${index + 1}`),
  );
}

/** HANDOFF.md as the Python helper lays it out, for a journal with no closed context, session end or repeated action. */
export function helperRender(events, { limit = 20 } = {}) {
  const newest = events.toSorted((a, b) => (a.ts < b.ts ? 1 : -1));
  const resolved = new Set(events.flatMap(({ resolves = [] }) => resolves));
  const open = newest.filter(({ id }) => !resolved.has(id));
  const latest = newest.filter(
    (event) => event === newest.find(({ git }) => git.branch === event.git.branch),
  );
  const files = new Set(newest.flatMap((event) => event.files ?? []));

  const sections = { 'Latest state by active branch / worktree': latest.slice(0, 12).map(bullet) };
  for (const [title, types] of Object.entries(TYPES_BY_TITLE)) {
    const listed = open.filter(({ type }) => types.includes(type)).slice(0, 8);
    sections[title] = listed.map((event) => withRef(bullet(event), event.id));
  }
  sections['Next actions'] = open.flatMap(actionBullets).slice(0, 10);
  sections['Recently changed / important files'] = [...files]
    .slice(0, 12)
    .map((file) => `- \`${file}\``);
  sections['Recent event journal'] = newest
    .slice(0, limit)
    .map((event) => `${bullet(event)} (\`${batchOf(event.id)}\`)`);

  const blocks = Object.entries(sections).map(
    ([title, lines]) => `## ${title}\n\n${lines.join('\n') || '- None recorded.'}\n`,
  );
  return ['# Handoff\n', '> Generated from `.handoff/events/**.jsonl`.\n', ...blocks].join('\n');
}

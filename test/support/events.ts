import fc from 'fast-check';

let minutes = 0;

/** Each event is a minute newer than the last. */
export function event(id, fields = {}) {
  const ts = new Date(Date.UTC(2026, 2, 1, 0, minutes++)).toISOString();
  return {
    v: 1,
    id,
    ts,
    type: 'blocker',
    summary: `about ${id}`,
    agent: { name: 'codex' },
    git: { branch: 'main' },
    ...fields,
  };
}

export function eventLine(id, fields) {
  return linesOf([event(id, fields)]);
}

export function linesOf(events) {
  return events.map((each) => `${JSON.stringify(each)}\n`).join('');
}

/** Made at run time, so that no scanner finds a token in this repository. */
export const TOKEN = ['ghp', 'a1B2c3'.repeat(6)].join('_');

const rarely = (arbitrary, oneIn) =>
  fc.oneof({ weight: oneIn - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

const draft = fc.record({
  type: fc.constantFrom(
    'session_start',
    'session_end',
    'plan',
    'decision',
    'change',
    'validation',
    'validation',
    'blocker',
    'todo',
  ),
  month: fc.integer({ min: 0, max: 3 }),
  minute: fc.integer({ min: 0, max: 40 }),
  branch: fc.constantFrom('main', 'a', 'b', 'c'),
  name: fc.constantFrom('codex', 'claude'),
  session: rarely(fc.constantFrom('s1', 's2'), 2),
  status: rarely(fc.constantFrom('done', 'open'), 8),
  context_status: rarely(fc.constantFrom('closed', 'merged', 'active'), 8),
  next_actions: rarely(
    fc.array(fc.constantFrom('Ship', 'ship', 'Test'), { minLength: 1, maxLength: 2 }),
    5,
  ),
  files: rarely(fc.array(fc.constantFrom('a.ts', 'b.ts', 'c.ts'), { minLength: 1 }), 3),
  target: rarely(fc.nat(), 3),
  closesAction: fc.boolean(),
});

/** Valid journals over four months, with ties in time and references in both directions. */
export function journals(maxLength) {
  return fc.array(draft, { minLength: 1, maxLength, size: 'max' }).map((drafts) =>
    drafts.map(
      ({ month, minute, branch, name, session, target, closesAction, ...fields }, index) => {
        const other = target % drafts.length;
        const ref = `e${other}${closesAction && drafts[other]?.next_actions ? '#next:1' : ''}`;
        const ts = new Date(Date.UTC(2026, month, 1, 0, minute)).toISOString();
        return event(`e${index}`, {
          ...fields,
          ts,
          agent: { name, session },
          git: { branch },
          resolves: target === undefined || other === index ? undefined : [ref],
        });
      },
    ),
  );
}

const claimDraft = fc.record({
  priority: rarely(fc.integer({ min: 0, max: 4 }), 3),
  takes: rarely(fc.nat(), 4),
  ends: rarely(fc.nat(), 6),
  isCopy: fc.boolean(),
  worktree: fc.constantFrom('main', 'side'),
});

/** Like `journals`, with priorities, and with events that take an item, end another's claim, or do both. */
export function journalsWithClaims(maxLength) {
  const drafts = fc.array(claimDraft, { minLength: maxLength, maxLength });
  return fc.tuple(journals(maxLength), drafts).map(([events, extras]) => {
    const claimers = events.filter((_, index) => extras[index].takes !== undefined);
    return events.map((each, index) => {
      const { priority, takes, ends, isCopy, worktree } = extras[index];
      const carried = isCopy && each.resolves ? { event: each.resolves, next: [] } : undefined;
      const item = events[takes % events.length];
      const ended = claimers[ends % claimers.length];
      const claim = {
        takes: item?.next_actions ? `${item.id}#next:1` : item?.id,
        ends: ended && [ended.id],
      };
      return { ...each, git: { ...each.git, worktree }, priority, claim, carried };
    });
  });
}

const branchDraft = fc.record({
  types: fc.array(fc.constantFrom('decision', 'decision', 'decision', 'change'), { maxLength: 3 }),
  leftover: rarely(fc.constantFrom('todo', 'validation', 'session_start', 'question'), 8),
  next_actions: rarely(fc.constant(['Ship']), 12),
  files: rarely(fc.constant(['a.ts']), 6),
  priority: rarely(fc.integer({ min: 0, max: 4 }), 6),
  session: fc.constantFrom('s1', 's2', 's3'),
  context_status: fc.constantFrom('closed', 'merged', 'closed', 'merged', 'closed', undefined),
  /** What it has to do with an earlier branch. */
  tie: rarely(fc.constantFrom('name', 'supersedes', 'claim', 'early claim'), 6),
  earlier: fc.nat(),
});

function eventsOfBranch(draft, number) {
  const { types, leftover, tie, session, context_status, next_actions, files, priority } = draft;
  const earlier = draft.earlier % Math.max(number, 1);
  const at = (hour, minute) => new Date(Date.UTC(2026, 0, 1, hour, minute)).toISOString();
  const step = (position, fields) =>
    event(`b${number}-${position}`, {
      ts: at(number, position),
      agent: { name: 'codex', session },
      git: { branch: `b${tie === 'name' ? earlier : number}`, worktree: 'main' },
      ...fields,
    });
  const supersedes = tie === 'supersedes' && number > 0 ? [`b${earlier}-0`] : undefined;
  const ts = at(tie === 'early claim' ? earlier : number, 6);
  return [
    step(0, { type: 'decision', next_actions, files, priority, supersedes }),
    ...types.map((type, index) => step(1 + index, { type })),
    leftover && step(5, { type: leftover }),
    tie?.endsWith('claim') &&
      step(6, {
        type: 'status',
        ts,
        claim: { takes: 'backlog' },
        git: { branch: 'main', worktree: 'main' },
      }),
    // A session that goes on in another branch leaves its claim standing.
    step(7, { type: number % 3 ? 'status' : 'session_end', context_status }),
  ].filter(Boolean);
}

/** The events of six months, on short-lived branches of which most are closed with nothing left to do. */
export function closedBranches() {
  const drafts = fc.array(branchDraft, { minLength: 48, maxLength: 48 });
  return fc.noBias(drafts).map((branches) => {
    const months = [[event('backlog', { type: 'todo' })], [], [], [], [], []];
    branches.forEach((draft, number) => {
      const month = number < 40 ? Math.floor(number / 10) : 4 + (number % 2);
      months[month].push(...eventsOfBranch(draft, number));
    });
    return months;
  });
}

/** Fixed seeds keep the suite repeatable; SEED tries others. */
export function runs(numRuns) {
  return { numRuns, seed: Number(process.env.SEED ?? 1) };
}

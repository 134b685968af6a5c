import { defaultBranchesAmong } from '../branches/tips.js';
import { eventsOf, type JournalView, readView } from '../branches/view.js';
import { type Finding, isInvalid } from '../core/findings.js';
import { HANDOFF_FILE, isInHandoffFolder } from '../core/layout.js';
import { listSome, oneLine, shorten } from '../core/text.js';
import { changeProgress } from '../history-log/progress.js';
import { type Entry, newest } from '../journal/entry.js';
import { pathTest } from '../journal/matching.js';
import { type Item, itemOf } from '../journal/state.js';
import { chooseItems } from '../render/brief-choices.js';
import { type BriefFacts, briefText, idsWithDetails, MAX_BRIEF_BYTES } from '../render/brief.js';
import { pathsChangedSinceFork } from '../repo/commits.js';
import { formerBranchNames } from '../repo/head.js';
import { commitOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';
import { uncommittedWork } from '../repo/working-tree.js';
import { maskSecrets } from '../secrets/scan.js';
import { pathsMeantBy } from './options.js';

export interface BriefOptions {
  /** List the decisions about these paths, in place of the files that this branch changes. */
  files?: string[];
  /** How the text tells its reader to run this program. `git handoff` by default. */
  program?: string;
}

export interface Brief {
  /** At most 6,000 bytes. */
  text: string;
  /** The journal's faults, which the text names too. */
  findings: Finding[];
}

/** What this branch has changed since it left the default branch, committed or not. */
async function changedPaths(
  repo: Repository,
  { tips, context }: JournalView,
  defaults: readonly string[],
): Promise<string[]> {
  if (!repo.inGit) return [];
  const bases = tips.filter(
    ({ branch, ref }) => defaults.includes(branch) && ref !== `refs/heads/${context}`,
  );
  const hasCommits =
    tips.some(({ branch }) => branch === context) ||
    (bases.length > 0 && (await commitOf(repo, 'HEAD')));
  const [committed, uncommitted] = await Promise.all([
    hasCommits
      ? pathsChangedSinceFork(
          repo,
          bases.map(({ commit }) => commit),
        )
      : [],
    uncommittedWork(repo),
  ]);
  return [...committed, ...uncommitted].filter(
    (path) => path !== HANDOFF_FILE && !isInHandoffFolder(path),
  );
}

function handsOver({ type, routine }: Entry): boolean {
  return !routine && (type === 'session_end' || type === 'handoff');
}

function lastSessionIn(entries: readonly Entry[], contexts: readonly string[]): Entry | undefined {
  const endings = entries.filter(handsOver);
  return contexts.flatMap((context) =>
    newest(
      endings.filter((entry) => entry.context === context),
      1,
    ),
  )[0];
}

function chooseDecisions(
  all: Item[],
  paths: readonly string[],
  named: readonly string[],
): Pick<BriefFacts, 'decisions' | 'decisionsAbout'> {
  const concerns = pathTest(paths);
  const decisions = all.filter(({ files }) => concerns(files));
  if (decisions.length === 0) return { decisions: all, decisionsAbout: undefined };
  return {
    decisions,
    decisionsAbout:
      named.length > 0
        ? shorten(oneLine(listSome(named)), 100)
        : 'the files that this branch changes',
  };
}

async function detailsOf(
  { opened, foreign, entries }: JournalView,
  ids: readonly string[],
): Promise<Map<string, string | undefined>> {
  const wanted = new Set(ids);
  const events = await eventsOf(
    opened.snapshot,
    foreign,
    entries.filter(({ id }) => wanted.has(id)),
  );
  return new Map([...events].map(([id, { details }]) => [id, details]));
}

/** An inherited secret must not be passed on to a model. A mask can be longer than what it hides, so the text is fitted again. */
async function maskedText(facts: BriefFacts, allowed: string[] | undefined): Promise<string> {
  for (let room = MAX_BRIEF_BYTES; ; room -= 200) {
    const [text = ''] = await maskSecrets([briefText(facts, room)], allowed);
    if (Buffer.byteLength(text) <= MAX_BRIEF_BYTES || room <= 0) return text;
  }
}

/** What someone who starts cold needs, from every branch and worktree. It writes nothing. */
export async function brief(
  repo: Repository,
  { files = [], program = 'git handoff' }: BriefOptions = {},
): Promise<Brief> {
  const view = await readView(repo, { all: true });
  const { journal, state, context } = view;
  if (!journal.exists && view.foreign.size === 0)
    return {
      text: `There is no handoff journal here; \`${program} init\` starts one.\n`,
      findings: [],
    };
  const defaults = defaultBranchesAmong(view.tips, journal.options.trunk);
  const [paths, changes, formerNames] = await Promise.all([
    files.length > 0
      ? files.flatMap((file) => pathsMeantBy(repo, file))
      : changedPaths(repo, view, defaults),
    changeProgress(repo, view.opened.snapshot),
    formerBranchNames(repo),
  ]);
  // A name that another branch has taken since is that branch's.
  const freeNames = formerNames.filter(
    (name) => !view.tips.some(({ ref }) => ref === `refs/heads/${name}`),
  );
  const ownContexts = [context, ...freeNames];
  const nearContexts = [...ownContexts, ...defaults];
  const lastSession = lastSessionIn(view.entries, nearContexts);
  const standpoint = {
    state,
    context,
    ownContexts,
    nearContexts,
    lastSession: lastSession && itemOf(lastSession),
    now: repo.now(),
  };
  const chosen = {
    ...standpoint,
    ...chooseItems(standpoint),
    ...chooseDecisions(state.decisions, paths, files),
  };
  const details = await detailsOf(view, idsWithDetails(chosen));
  const faults = journal.findings.filter(isInvalid);
  const facts = { ...chosen, details, changes, faults, program };
  return { text: await maskedText(facts, journal.options.allowSecrets), findings: faults };
}

// What goes with closing a context, so that nothing unfinished goes out of sight by accident.
import { Refusal } from '../core/errors.js';
import { CLOSING_CONTEXT_STATUSES, type EventDraft, type GitPosition } from '../journal/event.js';
import { defaultBranches, tipsOf } from '../repo/refs.js';
import type { Repository } from '../repo/repository.js';

export function closesContext({ context_status: status }: EventDraft): boolean {
  return CLOSING_CONTEXT_STATUSES.includes(status?.toLowerCase?.() ?? '');
}

export async function refuseClosingDefaultBranch(
  repo: Repository,
  drafts: readonly EventDraft[],
  trunk: string | undefined,
): Promise<void> {
  const closing = drafts.filter(closesContext).map(({ git }) => git?.branch);
  if (closing.length === 0) return;
  const branch = (await defaultBranches(repo, trunk)).find((name) => closing.includes(name));
  if (!branch) return;
  throw new Refusal(
    `this would close ${branch} itself and hide its whole backlog; finish single items with --resolve, or close a merged branch with \`git handoff close <branch> --as merged\``,
  );
}

/** A position in the context that no close hides: the default branch's or, where there is none, that of no branch. */
export async function lastingPosition(
  repo: Repository,
  { commit, worktree }: GitPosition = {},
  trunk: string | undefined,
): Promise<GitPosition> {
  for (const branch of repo.inGit ? await defaultBranches(repo, trunk) : []) {
    if (branch === trunk || (await tipsOf(repo, branch)).length > 0)
      return { branch, commit, worktree };
  }
  return { commit: commit ?? 'no-commit', worktree };
}

/** Next actions that come with a close are meant for afterwards, so they go into an event of their own that the close does not hide. */
export async function withActionsForAfterwards(
  repo: Repository,
  draft: EventDraft,
  trunk: string | undefined,
): Promise<EventDraft[]> {
  const { next_actions: actions, ...closing } = draft;
  if (!closesContext(draft) || !actions?.length) return [draft];
  const { agent, priority, git } = draft;
  const summary = `Left to do after ${git?.branch ?? 'this work'}: ${draft.summary}`;
  const afterwards = {
    type: 'handoff',
    summary,
    agent,
    priority,
    next_actions: actions,
    git: await lastingPosition(repo, git, trunk),
  };
  return [closing as EventDraft, afterwards];
}

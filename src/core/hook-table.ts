// What the shell scripts and the program must agree on. The build writes it to dist/hook-table.sh.
import {
  atAnyDepth,
  CHANGES_FOLDER,
  HANDOFF_FILE,
  HANDOFF_FOLDER,
  OPENSPEC_CONFIG_FILES,
  PLAN_FILE,
  RC_FILES,
  SCHEMAS_FOLDER,
} from './layout.js';

export const HOOKS = [
  'pre-commit',
  'post-commit',
  'post-merge',
  'post-rewrite',
  'pre-push',
] as const;
export type HookName = (typeof HOOKS)[number];

const OPENSPEC_PATHS = [
  `${CHANGES_FOLDER}/**`,
  PLAN_FILE,
  ...OPENSPEC_CONFIG_FILES,
  `${SCHEMAS_FOLDER}/*/schema.yaml`,
];

/** Pathspecs. A commit or a merge that changes none of them starts no Node. */
export const WATCHED_PATHS = [
  HANDOFF_FOLDER,
  HANDOFF_FILE,
  ...RC_FILES,
  ...OPENSPEC_PATHS.map(atAnyDepth),
];

/** Files in each worktree's own git directory. */
export const STATE_FILES = {
  /** The tree that pre-commit passed, so that post-commit need not start Node for it. */
  approved: 'handoff-hooks-approved',
  /** The history lines that pre-commit wrote and no commit has taken yet. */
  pending: 'handoff-hooks-pending',
  /** The unknown references that have been warned of. */
  warned: 'handoff-hooks-warned',
  /** In the git directory that all worktrees share: event files that were copied to another branch. */
  copied: 'handoff-hooks-copied',
};

// Exit codes. Any other one means that Node or the program failed.
export const DONE = 0;
/** A hook blocks, or a driver has written conflict markers. */
export const STOP = 10;
/** pre-commit lets the commit through without vouching for it; a driver asks for git's text merge. */
export const PASS_ON = 11;

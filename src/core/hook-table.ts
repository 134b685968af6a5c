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

/** Git writes to the standard input of these. */
export const HOOKS_WITH_INPUT: readonly HookName[] = ['post-rewrite', 'pre-push'];
/** git-lfs needs these too. */
export const LFS_HOOKS: readonly HookName[] = ['post-commit', 'post-merge', 'pre-push'];
/** The other hooks that git runs in a clone. One of them may be a link to a file that holds our shim. */
export const OTHER_HOOKS = [
  'applypatch-msg',
  'commit-msg',
  'post-applypatch',
  'post-checkout',
  'post-index-change',
  'pre-applypatch',
  'pre-auto-gc',
  'pre-merge-commit',
  'pre-rebase',
  'prepare-commit-msg',
  'reference-transaction',
  'sendemail-validate',
];
/** In each worktree's own git directory, followed by a hook's name: the last call that we served. */
export const SERVED_FILE_PREFIX = 'handoff-hooks-served-';
/** The exit code that tells a shim to leave out the rest of its file, which has run already. */
export const REST_HAS_RUN = 12;
export const OLDEST_NODE = 20;
/** For `grep -E` and JavaScript alike: the line with which a global hook hands on to the repository's own hook file. */
export const HANDS_ON = '^[^#]*(\\.git|git[-_](common[-_])?dir[^/]*)/hooks';

/** Pathspecs. A commit or a merge that changes none of them starts no Node. */
export const WATCHED_PATHS = [
  HANDOFF_FOLDER,
  HANDOFF_FILE,
  ...RC_FILES,
  ...OPENSPEC_PATHS.map(atAnyDepth),
];

/** Files in each worktree's own git directory. */
export const STATE_FILES = {
  /** That pre-commit has completed the commit, and a link to its index, so that post-commit need not start Node. */
  approved: 'handoff-hooks-approved',
  approvedIndex: 'handoff-hooks-approved-index',
  /** That pre-commit has run for this commit and named the events left behind, and whether it found the commit unrelated. */
  looked: 'handoff-hooks-looked',
  /** The old months in which pre-commit need not look for events that are left behind. */
  settled: 'handoff-hooks-settled',
  settledConfirmation: 'handoff-hooks-settled-confirmed',
  /** The history lines that pre-commit wrote and no commit has taken yet. */
  pending: 'handoff-hooks-pending',
  /** Those of them that pre-commit could not reach: in a stash, or in the real index during a commit of named paths. */
  outOfReach: 'handoff-hooks-pending-elsewhere',
  /** Those that a commit took without their transition, until the rebase or pick is over. */
  mistaken: 'handoff-hooks-mistaken',
  /** When post-commit last made sure that lefthook's hook files call us. */
  lefthook: 'handoff-hooks-lefthook',
  /** In a clone without old trees: the commits beyond which a hook does not look. */
  cutOff: 'handoff-hooks-cut-off',
  /** The unknown references that have been warned of. */
  warned: 'handoff-hooks-warned',
  /** In the git directory that all worktrees share: event files that were copied to another branch. */
  copied: 'handoff-hooks-copied',
};

/** The newest months, up to this many files, are never settled (see hooks/settled-months.sh). */
export const RECENT_FILES = 200;

// Exit codes. Any other one means that Node or the program failed.
export const DONE = 0;
/** A hook blocks, or a driver has written conflict markers. */
export const STOP = 10;
/** pre-commit lets the commit through without vouching for it; a driver asks for git's text merge. */
export const PASS_ON = 11;

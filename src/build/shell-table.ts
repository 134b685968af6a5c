import {
  HANDS_ON,
  HOOKS,
  OLDEST_NODE,
  OTHER_HOOKS,
  RECENT_FILES,
  REST_HAS_RUN,
  SERVED_FILE_PREFIX,
  PASS_ON,
  STATE_FILES,
  STOP,
  WATCHED_PATHS,
} from '../core/hook-table.js';

/** src/core/hook-table.ts, for hooks/common.sh to source. */
export function hookTableForShell(): string {
  const pathspecs = WATCHED_PATHS.map((path) => `'${path}'`).join(' ');
  return `# shellcheck shell=sh disable=SC2034
# Generated from src/core/hook-table.ts.
HOOKS='${HOOKS.join(' ')}'
OTHER_HOOKS='${OTHER_HOOKS.join(' ')}'
SERVED_FILE_PREFIX=${SERVED_FILE_PREFIX} REST_HAS_RUN=${REST_HAS_RUN} OLDEST_NODE=${OLDEST_NODE}
STOP=${STOP} PASS_ON=${PASS_ON}
APPROVED_FILE=${STATE_FILES.approved} APPROVED_INDEX=${STATE_FILES.approvedIndex}
SETTLED_FILE=${STATE_FILES.settled} SETTLED_CONFIRMATION=${STATE_FILES.settledConfirmation}
PENDING_FILE=${STATE_FILES.pending} LEFTHOOK_FILE=${STATE_FILES.lefthook} LOOKED_FILE=${STATE_FILES.looked}
RECENT_FILES=${RECENT_FILES} HANDS_ON='${HANDS_ON}'

# Runs a git command on just the watched paths, and on $also.
# Editors export GIT_LITERAL_PATHSPECS, under which the globs would match nothing.
on_our_paths() { GIT_LITERAL_PATHSPECS=0 git "$@" -- ${pathspecs} \${also:+"$also"}; }
`;
}

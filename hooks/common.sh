# shellcheck shell=sh disable=SC2034
# Sourced by every entry point, each of which lies one folder below the runtime's own.
home=${0%/*}/.. also=''

# shellcheck source=dist/hook-table.sh
. "$home/dist/hook-table.sh"

trace() { :; }
timed() { "$@"; }
# shellcheck source=hooks/trace.sh
[ "${HANDOFF_TRACE:-0}" = 0 ] || . "$home/hooks/trace.sh"

# Ends a hook that has nothing to do, for the reason given.
skip() {
  trace "nothing to do: $*"
  exit 0
}

say() { printf 'handoff-hooks: %s\n' "$*" >&2; }

is_read_only() { case ${HANDOFF_READONLY-} in '' | 0 | [Ff][Aa][Ll][Ss][Ee]) return 1 ;; esac; }

# Sets $git_dir to this worktree's own git directory, where its state is kept apart from the others'.
find_git_dir() {
  git_dir=${GIT_DIR:-.git}
  [ -d "$git_dir" ] || git_dir=$(git rev-parse --git-dir)
}

# Whether a rebase, or a pick or revert of several commits, is under way.
is_replaying() { [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ] || [ -d "$git_dir/sequencer" ]; }

# Writes over the first line of the file $1. Emptying the file first would make some file systems flush it.
write_note() { is_read_only || { printf '%s\n' "$2" 1<>"$1"; } 2>/dev/null || true; }

# Git would load the index for nothing, which in a large repository takes longer than the comparison.
diff_our_trees() (GIT_INDEX_FILE=$git_dir/no-index on_our_paths diff-tree -r "$@")

has_handoff_folder() { git rev-parse --quiet --verify "$1:.handoff" >/dev/null; }
index_has_handoff_folder() { git ls-files --error-unmatch -- .handoff >/dev/null 2>&1; }

# Whether one of the commits that `git log` lists for these arguments reverts events, which may be archived by now.
# Such a revert changes none of our files. A partial clone would fetch the reverted commit's trees.
may_revert_archived() {
  for month in .handoff/archive/*/; do [ -d "$month" ] && break || return 1; done
  for pack in "$home"/../objects/pack/*.promisor; do [ ! -f "$pack" ] || return 1; done
  messages=$(git log --no-show-signature --format=%B --grep='^ *This reverts commit ' "$@" --)
  [ -n "$messages" ] || return 1
  reverted=$(printf '%s\n' "$messages" | sed -nE 's/^ *This reverts commit ([0-9a-f]{7,}).*/\1/p')
  # shellcheck disable=SC2086 # Each word is a commit.
  [ -n "$(git show --no-show-signature --ignore-missing -m --format= --name-only $reverted -- .handoff/events)" ]
}

is_recent_node() { NODE_OPTIONS='' "$1" -e "process.exit(parseInt(process.versions.node) < $OLDEST_NODE ? 1 : 0)" 2>/dev/null; }

# Sets $node to a version that $1 matches, such as /home/me/.nvm/versions/node/*/bin/node.
find_other_version() {
  for node in "${1%%\**}"*"${1#*\*}"; do
    if is_recent_node "$node"; then return 0; fi
  done
  return 1
}

# A link that has moved on while the Node of the install is still there, as after `fnm use 16`, may lead to an old one.
# shellcheck disable=SC3013 # Every sh has -ef.
is_usable_node() {
  [ -x "$1" ] || return
  while IFS= read -r place; do
    case $place in *'*'*) ;; *) installed_node=$place ;; esac
  done <"$home/node-path"
  [ "$1" -ef "$installed_node" ] || [ ! -x "$installed_node" ] || is_recent_node "$1" </dev/null
}

# Prefers the places that the install noted, since a GUI may have no Node on its PATH.
find_node() {
  [ ! -f "$home/node-path" ] || while IFS= read -r node; do
    case $node in
      *'*'*) find_other_version "$node" </dev/null && return ;;
      *) is_usable_node "$node" && return ;;
    esac
  done <"$home/node-path"
  node=$(command -v node)
}

# Extra certificates double Node's start-up, and NODE_OPTIONS may load code from the working tree.
run_runtime() {
  unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
  timed "$node" "$home/dist/cli.cjs" "$@"
}

run_hook() {
  if find_node; then run_runtime "$@"; return; fi
  say "Node was not found, so the journal was not checked; install Node 20 or newer, then run \`npx handoff-hooks install\`"
  return "$PASS_ON"
}

# `doctor` runs each entry point with this variable set, to see that it gets as far as Node.
answer_probe() {
  [ -n "${HANDOFF_PROBE-}" ] || return 0
  find_node && run_runtime --version
  exit
}

# Ends the script unless this call is the one that should do the hook's work.
begin_hook() {
  [ "${HANDOFF_HOOKS-}" != 0 ] || skip "HANDOFF_HOOKS is 0"
  answer_probe
  # shellcheck source=hooks/caller.sh
  . "$home/hooks/caller.sh"
  meet_caller "$@"
}

warn_if_displaced() {
  # shellcheck source=hooks/route.sh
  . "$home/hooks/route.sh"
  hooks=$(git rev-parse --git-path hooks)
  for check in commit push; do
    find_route_in "$hooks" "pre-$check"
    [ "$route" != none ] || git config "hook.handoff-hooks-pre-$check.command" >/dev/null ||
      say "the pre-$check hook no longer runs here, so no $check is checked; see \`git handoff doctor\`"
  done
}

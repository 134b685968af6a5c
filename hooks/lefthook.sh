# shellcheck shell=sh disable=SC2154,SC3013
# lefthook writes the clone's hook files by the config of whichever worktree it runs in, and a new or cleaned one
# lacks the untracked file that keeps our call in them: see src/install/lefthook.ts. Every sh has -nt.

has_lost_our_call() {
  hooks=$(git rev-parse --git-path hooks)
  ! grep -qs handoff-hooks "$hooks/pre-commit" || ! grep -qs handoff-hooks "$hooks/pre-push"
}

# Looks once in each worktree after lefthook has written its hooks, which it notes in the file $1.
rejoin_lefthook() {
  ! is_read_only && [ ! "$git_dir/$LEFTHOOK_FILE" -nt "$1" ] || return 0
  echo >"$git_dir/$LEFTHOOK_FILE"
  # The block in info/exclude says that the install has found lefthook here.
  grep -qs '^# >>> handoff-hooks' "$home/../info/exclude" || return 0
  if [ ! -f lefthook-local.yml ] || has_lost_our_call; then run_hook hook-rejoin-lefthook; fi
}

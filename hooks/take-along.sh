# shellcheck shell=sh disable=SC2034,SC2154
# Adds the files in $left to a `commit -a`. It is a part of left-behind.sh, and shares its variables.

# Unlike `-i` and `-p`, `-a` leaves no change out, but for those outside a sparse checkout.
commits_everything() { git diff-files --quiet --ignore-submodules -- ${sparse:+':!.handoff'}; }

# `--abort` throws away the commits made at a stop, and would take a new event with them.
may_take_along() { ! is_read_only && ! is_replaying && commits_everything; }

# A file's name holds the commit at which it was begun. Prints those of $left that only another branch has: their
# events are about work that is not here, and would go if this branch is thrown away.
commits_of_other_branches() {
  named=$(printf '%s\n' "$left" | sed -nE 's/.*-([0-9a-f]{12})(-[0-9a-f]{6})?\.jsonl$/\1/p')
  [ -z "$named" ] || git rev-list --ignore-missing --branches --not HEAD MERGE_HEAD -- | grep -oF "$named"
}

# Stages the paths on its input. `core.safecrlf` would refuse a new file for its LF.
stage_paths() { git -c core.safecrlf=false update-index --add -z --stdin; }

# Stages the new files among the paths given and, in a sparse checkout, the changed ones that git has passed over.
stage_records() {
  git ls-files --exclude-standard --others -z -- "$@" | stage_paths || return
  [ -z "$sparse" ] || git diff-files --name-only --diff-filter=M -z -- "$@" .handoff/HISTORY.md | stage_paths
}

# Leaves in $left what it has not taken. The arguments are the pathspecs of the files that it may take.
take_along() {
  foreign=$(commits_of_other_branches 2>/dev/null) staying=''
  [ -z "$foreign" ] || staying=$(printf '%s\n' "$left" | grep -F "$foreign")
  [ "$staying" != "$left" ] || return 0
  for commit in $foreign; do set -- "$@" ":!*-$commit*"; done

  # Git has counted the changes before it calls us.
  if git diff-index --cached --quiet HEAD -- 2>/dev/null; then
    say "new events alone are no change to \`commit -a\`; if git finds nothing to commit, run \`$add_command\` first"
    result=$LOOKS_EMPTY
  fi
  stage_records "$@" && left=$staying
}

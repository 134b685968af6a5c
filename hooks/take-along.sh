# shellcheck shell=sh disable=SC2034,SC2154
# Adds the files in $left to a `commit -a`. It is a part of left-behind.sh, and shares its variables.

# Unlike `-i` and `-p`, `-a` leaves no change out, but for those outside a sparse checkout.
commits_everything() { git diff-files --quiet --ignore-submodules -- ${sparse:+':!.handoff'}; }

# `--abort` throws away the commits made at a stop, and would take a new event with them.
may_take_along() { ! is_read_only && ! is_replaying && commits_everything; }

# A file's name holds the commit at which it was begun. Prints those of $left that only other branches have, unless
# this commit is their merge or squash.
commits_of_other_branches() {
  named=$(printf '%s\n' "$left" | sed -nE 's/.*-([0-9a-f]{12})(-[0-9a-f]{6})?\.jsonl$/\1/p')
  [ -n "$named" ] || return 0
  for commit in $(git rev-list --ignore-missing --branches --not HEAD MERGE_HEAD -- | grep -oF "$named"); do
    grep -qs "^commit $commit" "$git_dir/SQUASH_MSG" || echo "$commit"
  done
}

# Prints the files of $left whose events are about work that is not here. They would go if this branch is thrown away.
files_of_other_branches() {
  commits=$(commits_of_other_branches)
  [ -n "$commits" ] || return 0
  branch=$(git symbolic-ref --quiet --short HEAD)
  printf '%s\n' "$left" | grep -F "$commits" | while IFS= read -r file; do
    grep -qF -e "\"branch\":\"$branch\"" -e "\"branch\": \"$branch\"" "$file" || printf '%s\n' "$file"
  done
}

# Prints the events that the commit will add: those of $left that are not $staying, and the staged ones.
print_new_events() {
  printf '%s\n' "$left" | grep -vxF "$staying" | while IFS= read -r taken; do cat "$taken"; done
  git diff-index --cached --patch HEAD -- .handoff/events
}

# Takes out of $staying each file with an event that a new one names, as by resolving it. That file may name others.
release_referred_files() {
  for file in $staying; do
    ids=$(sed -nE 's/.*"id": ?"([^"]+)".*/\1/p' "$file")
    print_new_events | grep -qF "$ids" || continue
    staying=$(printf '%s\n' "$staying" | grep -vxF "$file")
    release_referred_files
    return
  done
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
  staying=$(files_of_other_branches 2>/dev/null)
  release_referred_files 2>/dev/null
  [ "$staying" != "$left" ] || return 0
  for file in $staying; do set -- "$@" ":!$file"; done

  # Git has counted the changes before it calls us.
  if git diff-index --cached --quiet HEAD -- 2>/dev/null; then
    say "new events alone are no change to \`commit -a\`; if git finds nothing to commit, run \`$add_command\` first"
    result=$LOOKS_EMPTY
  fi
  stage_records "$@" && left=$staying
}

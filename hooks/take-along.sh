# shellcheck shell=sh disable=SC2034,SC2154
# Adds the files in $left to a `commit -a`. It is a part of left-behind.sh, and shares its variables.

# Unlike `-i` and `-p`, `-a` leaves no change out, but for those outside a sparse checkout.
commits_everything() { git diff-files --quiet --ignore-submodules -- ${sparse:+':!.handoff'}; }

# `--abort` throws away the commits made at a stop, and would take a new event with them.
may_take_along() { ! is_read_only && ! is_replaying && commits_everything; }

# A file's name holds the commit at which it was begun. Prints those of $left that only other branches have.
commits_of_other_branches() {
  named=$(printf '%s\n' "$left" | sed -nE 's/.*-([0-9a-f]{12})(-[0-9a-f]{6})?\.jsonl$/\1/p')
  [ -z "$named" ] || git rev-list --ignore-missing --branches --not HEAD MERGE_HEAD -- | grep -oF "$named"
}

# Prints the files of $left whose events are about work that is not here. They would go if this branch is thrown away.
files_of_other_branches() {
  [ ! -f "$git_dir/SQUASH_MSG" ] && commits=$(commits_of_other_branches) && [ -n "$commits" ] || return 0
  branch=$(git symbolic-ref --quiet --short HEAD)
  printf '%s\n' "$left" | grep -F "$commits" | while IFS= read -r file; do
    grep -qF -e "\"branch\":\"$branch\"" -e "\"branch\": \"$branch\"" "$file" || printf '%s\n' "$file"
  done
}

print_files() { while IFS= read -r file; do cat "$file"; done; }

# Whether another file of $left names an event of the files in $1, as one does that has resolved it.
is_referred_to() {
  ids=$(printf '%s\n' "$1" | print_files | sed -nE 's/.*"id": ?"([^"]+)".*/\1/p')
  printf '%s\n' "$left" | grep -vxF "$1" | print_files | grep -qF "$ids"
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
  [ "$staying" != "$left" ] || return 0
  if [ -n "$staying" ] && is_referred_to "$staying" 2>/dev/null; then staying=''; fi
  for file in $staying; do set -- "$@" ":!$file"; done

  # Git has counted the changes before it calls us.
  if git diff-index --cached --quiet HEAD -- 2>/dev/null; then
    say "new events alone are no change to \`commit -a\`; if git finds nothing to commit, run \`$add_command\` first"
    result=$LOOKS_EMPTY
  fi
  stage_records "$@" && left=$staying
}

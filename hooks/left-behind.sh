# shellcheck shell=sh disable=SC2154
# Finds the events and history lines that a commit would leave behind.
#
# `git status` on all of a long journal takes longer than the rest of a commit. But nothing is added to old months,
# so once they have been seen to match a commit they are "settled": they are not searched for new files until a
# folder's time changes, and their known files are compared with that commit on the side.
BATCHES='*.[jJ][sS][oO][nN][lL]'
FRAGMENTS='.handoff/history/*.md'
NEWLINE='
'
# A new snapshot or history is named, and never added. This is set before Node may create the history.
SNAPSHOTS='.handoff/HANDOFF-*.md' history=''
[ ! -f .handoff/HISTORY.md ] || history=.handoff/HISTORY.md

# Sets $months to the month folders under $1, newest first. Fails unless all of its batches lie directly in those.
list_months() {
  months=''
  for item in "$1"/* "$1"/.[!.]*; do
    case ${item##*/} in
      [0-9][0-9][0-9][0-9]-[0-9][0-9]) months="$item $months" ;;
      *.[jJ][sS][oO][nN][lL]) return 1 ;;
      *) [ ! -d "$item" ] || return 1 ;;
    esac
  done
}

count_arguments() { count=$((count + $#)); }

# A change inside a subfolder would not show in the month's own time.
has_subfolder() {
  for subfolder in "$1"/*/ "$1"/.[!.]*/; do
    [ ! -d "$subfolder" ] || return 0
  done
  return 1
}

# Sets $old to the folders that may be settled, and $recent to the rest: the newest two, and more in a quiet journal.
sort_months() {
  list_months .handoff/events || return
  old='' recent='' count=0
  for month in $months; do
    case $recent in *' '*' '*) has_two=1 ;; *) has_two='' ;; esac
    if [ -n "$has_two" ] && [ "$count" -ge "$RECENT_FILES" ]; then
      old="$old $month"
    else
      recent="$recent $month"
      count_arguments "$month"/*
    fi
  done
  list_months .handoff/archive && old="$old $months"
}

# The note is begun before git looks, so that whatever changes meanwhile is newer than the note.
# shellcheck disable=SC2086 # Lists of month folders, whose names have no spaces.
settle() {
  ! is_read_only && sort_months || return
  set -- $old
  [ $# -gt 0 ] && commit=$(git rev-parse --quiet --verify HEAD) || return
  count=0
  for month; do
    ! has_subfolder "$month" || return
    count_arguments "$month"/*
  done
  printf '%s\n' "$commit" "$old" "$recent" "$count" >"$note.new" &&
    differences=$(short_status "$@") && [ -z "$differences" ] && mv -f "$note.new" "$note"
}

# shellcheck disable=SC3013 # Every sh has -nt.
has_untouched_folders() {
  { read -r commit && read -r old && read -r recent && read -r old_files; } <"$note" || return
  for folder in .handoff/events .handoff/archive $old; do
    [ ! -e "$folder" ] || [ "$note" -nt "$folder" ] || return
  done
}

# An edit in place shows in no folder's time, so git has to look at each file that it knows. In a very long
# journal that would double the time of every commit, so there it is left to pre-push.
old_files_match_commit() {
  set -- "$commit" -- .handoff/events .handoff/archive
  for month in $recent; do set -- "$@" ":!$month"; done
  [ "$old_files" -le "$MOST_OLD_FILES" ] || set -- --cached "$@"
  git diff-index --quiet "$@"
}

# Sets $changes to the status of the recent months, and fails if the old ones are no longer settled.
look_at_recent_months() {
  has_untouched_folders || return
  old_files_match_commit &
  set -- "$FRAGMENTS"
  for month in $recent; do set -- "$@" "$month/$BATCHES"; done
  changes=$(status_with_notes "$@")
  wait $!
}

short_status() {
  git --no-optional-locks status --porcelain --untracked-files=all --no-renames --ignore-submodules -- "$@"
}

status_with_notes() { short_status "$@" "$SNAPSHOTS" ${history:+"$history"}; }

# Git builds a new index for `commit -a`, `-i` and `-p`. Only `-a` is sure to leave no change out.
commits_everything() {
  case ${GIT_INDEX_FILE-} in *index.lock) git diff-files --quiet --ignore-submodules ;; *) return 1 ;; esac
}

# Prints the first three lines of its input as a list, and counts the rest.
list_some() {
  count=0 names=''
  while IFS= read -r name; do
    count=$((count + 1))
    [ "$count" -gt 3 ] || names=${names:+$names, }$name
  done
  [ "$count" -le 3 ] || names="$names and $((count - 3)) more"
  printf '%s' "$names"
}

# `commit -a` takes new events along. Any other commit names those that it leaves behind.
look_after_unstaged_events() {
  [ -d .handoff ] || return 0
  # Editors export the opposite, under which the patterns would match nothing.
  export GIT_LITERAL_PATHSPECS=0
  note=$git_dir/$SETTLED_FILE
  set -- "$FRAGMENTS" ".handoff/events/$BATCHES" ".handoff/archive/$BATCHES"
  if { look_at_recent_months || { settle && look_at_recent_months; }; } 2>/dev/null; then
    trace "old months are settled"
  else
    changes=$(status_with_notes "$@")
  fi
  # The second column of a status is for the work tree.
  case $NEWLINE$changes in *"$NEWLINE"?[!\ ]*) ;; *) return 0 ;; esac
  index_has_handoff_folder || return 0
  # Unstaged lines of a history that git tracks stay in the working copy without a word.
  left=$(printf '%s\n' "$changes" | sed -n -e '\|^.[MD] \.handoff/H|d' -e 's/^.[^ ] //p')
  if ! is_read_only && printf %s "$left" | grep -Eqv '^"?\.handoff/H' && commits_everything; then
    # Git has counted the changes before it calls us.
    ! git diff-index --cached --quiet HEAD -- 2>/dev/null ||
      say "new events alone are no change to \`commit -a\`; if git finds nothing to commit, run \`git add .handoff\` first"
    git ls-files --exclude-standard --others -z -- "$@" | git update-index --add -z --stdin &&
      left=$(printf '%s\n' "$left" | grep -E '^"?\.handoff/H')
  fi
  [ -z "$left" ] ||
    say "not staged, so not in this commit: $(printf '%s\n' "$left" | list_some); \`git add .handoff\` takes them in"
}

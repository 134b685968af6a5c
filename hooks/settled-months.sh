# shellcheck shell=sh disable=SC2154
# `git status` on all of a long journal takes longer than the rest of a commit. But nothing is added to old months,
# so once they have been seen to match a commit they are "settled": they are not searched for new files until a
# folder's time changes, and their known files are compared with that commit on the side. The file $note says which.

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

# The note is written before git looks, so that whatever changes meanwhile is newer, and confirmed afterwards.
# shellcheck disable=SC2086 # Lists of month folders, whose names have no spaces.
settle() {
  ! is_read_only && sort_months || return
  set -- $old
  [ $# -gt 0 ] && commit=$(git rev-parse --quiet --verify HEAD) || return
  for month; do
    ! has_subfolder "$month" || return
  done
  : >"$confirmation" && printf '%s\n' "$commit" "$old" "$recent" >"$note" &&
    differences=$(short_status true "$@") && [ -z "$differences" ] && echo yes >"$confirmation"
}

# shellcheck disable=SC3013 # Every sh has -nt.
has_untouched_folders() {
  [ -s "$confirmation" ] && { read -r commit && read -r old && read -r recent; } <"$note" || return
  for folder in .handoff/events .handoff/archive $old; do
    [ ! -e "$folder" ] || [ "$note" -nt "$folder" ] || return
  done
}

# `cp -a`, `rsync` and `tar` set a folder's time back, but not the time of its last change, which `ls -ct` sorts by.
# shellcheck disable=SC2086 # A list of month folders.
has_no_backdated_folder() {
  case $(ls -dct -- "$note" .handoff/events .handoff/archive $old) in "$note"*) ;; *) return 1 ;; esac
}

# An edit in place shows in no folder's time, so git has to look at each file that it knows.
# shellcheck disable=SC3013 # Every sh has -nt.
old_files_match_commit() {
  set -- diff-index --quiet "$commit" -- .handoff/events .handoff/archive
  for month in $recent; do
    set -- "$@" ":!$month"
    # With events since the last commit Node is likely to start, and git's twenty threads would crowd it out.
    [ ! "$month" -nt "$git_dir/COMMIT_EDITMSG" ] || set -- -c core.preloadIndex=false "$@"
  done
  git "$@"
}

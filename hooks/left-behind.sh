# shellcheck shell=sh disable=SC2154
# Finds the events and history lines that a commit would leave behind.
# shellcheck source=hooks/settled-months.sh
. "$home/hooks/settled-months.sh"

BATCHES='*.[jJ][sS][oO][nN][lL]'
FRAGMENTS='.handoff/history/*.md'
LOOKS_EMPTY=3
NEWLINE='
'
# The notes are the snapshots and the history. A new one is named, and never added.
SNAPSHOTS='.handoff/HANDOFF-*.md'
A_NOTE='\.handoff/H'
A_RECORD='\.handoff/[^H]'
# Node may be about to create the history, and then stages it itself.
history=''
[ ! -f .handoff/HISTORY.md ] || history=.handoff/HISTORY.md

# Sets $changes to the status of the recent months, and fails if the old ones are no longer settled.
look_at_recent_months() {
  has_untouched_folders || return
  old_files_match_commit &
  set -- "$FRAGMENTS"
  for month in $recent; do set -- "$@" "$month/$BATCHES"; done
  has_no_backdated_folder && changes=$(status_with_notes false "$@") && wait $!
}

# $1 says whether git may use threads, which for a few files cost more than they save. The rest are paths.
short_status() {
  threads=$1 && shift
  git -c core.preloadIndex="$threads" -c index.threads="$threads" --no-optional-locks \
    status --porcelain --untracked-files=all --no-renames --ignore-submodules -- "$@"
}

status_with_notes() { short_status "$@" "$SNAPSHOTS" ${history:+"$history"}; }

# Prints the paths of $changes whose state in the work tree matches $1, and that begin like $2, in quotes or not.
paths_with_status() { printf '%s\n' "$changes" | sed -n "s|^.$1 \\(\"\\{0,1\\}$2\\)|\\1|p"; }

# Git passes over every change outside a sparse checkout, such as a line that `log` has added to the history.
is_outside_sparse_checkout() {
  [ -f "$git_dir/info/sparse-checkout" ] && git ls-files -t -- ':(glob).handoff/*' | grep -q '^S'
}

# Git builds a new index for `commit -a`, `-i` and `-p`.
has_index_of_its_own() { case ${GIT_INDEX_FILE-} in *index.lock) return 0 ;; *) return 1 ;; esac; }

# Prints the first three lines of its input as a list, and counts the rest.
list_some() {
  count=0 names=''
  while IFS= read -r name; do
    [ -n "$name" ] || continue
    count=$((count + 1))
    [ "$count" -gt 3 ] || names=${names:+$names, }$name
  done
  [ "$count" -le 3 ] || names="$names and $((count - 3)) more"
  printf '%s' "$names"
}

# `commit -a` takes new events along. Any other commit names those that it leaves behind.
# Returns $LOOKS_EMPTY if the events that it took are the only change.
look_after_unstaged_events() {
  [ -d .handoff ] || return 0
  # Editors and git's own flags set these, and the patterns would then match nothing.
  unset GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS
  note=$git_dir/$SETTLED_FILE confirmation=$git_dir/$SETTLED_CONFIRMATION
  set -- "$FRAGMENTS" ".handoff/events/$BATCHES" ".handoff/archive/$BATCHES"
  if { look_at_recent_months || { settle && look_at_recent_months; }; } 2>/dev/null; then
    trace "old months are settled"
  else
    changes=$(status_with_notes true "$@")
  fi
  # The second column of a status is for the work tree.
  case $NEWLINE$changes in *"$NEWLINE"?[!\ ]*) ;; *) return 0 ;; esac
  index_has_handoff_folder || return 0
  sparse='' result=0 add_command='git add .handoff'
  if is_outside_sparse_checkout; then sparse=1 add_command='git add --sparse .handoff'; fi
  new_notes=$(paths_with_status "[?A]" "$A_NOTE")
  # A change to a note that git tracks is the user's own business, but for a history that `git add` passes over.
  left=$(
    paths_with_status "[^ ]" "$A_RECORD"
    [ -z "$sparse" ] || paths_with_status M '\.handoff/HISTORY'
  )
  if [ -n "$left" ] && has_index_of_its_own; then
    # shellcheck source=hooks/take-along.sh
    . "$home/hooks/take-along.sh"
    if may_take_along; then take_along "$@"; fi
  fi
  [ -z "$left$new_notes" ] ||
    say "not staged, so not in this commit: $(printf '%s\n' "$left" "$new_notes" | list_some); \`$add_command\` takes them in"
  return "$result"
}

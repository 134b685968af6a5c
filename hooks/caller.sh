# shellcheck shell=sh disable=SC2153,SC2154,SC3013
# Other tools rename, copy and wrap hook files, so one git operation may call us from several shims, and from config.
# This file lets just one of those calls do the work. The common path starts no process and writes nothing.

# A shim sets HANDOFF_CALLER to its "$PPID $0". In hooks/fallback that file is "config".
hook=${0##*/} caller=${HANDOFF_CALLER-} caller_flags=${HANDOFF_SHELL_FLAGS-} ends_caller=''
caller_parent=${caller%% *} && caller=${caller#* }
caller_name=${caller##*[/\\]}
unset HANDOFF_CALLER HANDOFF_SHELL_FLAGS

caller_has_its_usual_place() {
  case $caller in *hooks[/\\]"$hook" | *.husky/"$hook") ;; *) return 1 ;; esac
}

# With post-checkout a link to post-commit, a checkout runs the shim of post-commit.
is_called_as_another_hook() {
  case " $HOOKS $OTHER_HOOKS " in *" $caller_name "*) [ "$caller_name" != "$hook" ] ;; *) return 1 ;; esac
}

# A tool may have left the top of the work tree before it called the shim.
go_to_top() {
  [ ! -e .git ] && [ -z "${GIT_WORK_TREE-}" ] || return 0
  top=$(unset GIT_DIR && git rev-parse --show-toplevel 2>/dev/null) || return 0
  case $home in /* | ?:*) ;; *) home=$PWD/$home ;; esac
  case $caller in /* | ?:* | config | '') ;; *) caller=$PWD/$caller ;; esac
  cd "$top" || exit
}

# Sets $program, $parent and $process for the process $1. Its start time tells it from a later one with that number.
look_up_process() {
  if [ -f /proc/self/stat ]; then
    { read -r facts <"/proc/$1/stat"; } 2>/dev/null || return
    program=${facts#*\(} && program=${program%\) *}
    # shellcheck disable=SC2086 # The fields after the name, as proc(5) lists them.
    set -- "$1" ${facts##*\) }
    parent=$3 process=$1@${21-}
  else
    facts=$(ps -o ppid= -o comm= -p "$1" 2>/dev/null) || return
    facts=${facts#"${facts%%[0-9]*}"}
    parent=${facts%% *} program=${facts##*[ /]} process=$1
  fi
}

# Sets $git_process to the nearest git above us, and $hook_process to the process that it started for this hook.
find_git_process() {
  git_process='' hook_process='' parent=$PPID
  while [ "$parent" -gt 0 ] && look_up_process "$parent"; do
    [ "$program" != git ] || { git_process=$process; return 0; }
    hook_process=$process
  done
  return 1
}

git_is_pushing() {
  find_git_process || return
  git_pid=${git_process%@*}
  { tr '\0' ' ' <"/proc/$git_pid/cmdline" || ps -o args= -p "$git_pid"; } 2>/dev/null | grep -Eq ' push( |$)'
}

git_is_merging() { case $(export -p) in *GITHEAD_*) return 0 ;; *) return 1 ;; esac; }

# One hook file may run another: pre-push runs pre-commit's checks, or post-checkout has post-merge install packages.
# The first test of each case settles the usual call without a process.
is_called_by_another_hook() {
  case $hook in
    pre-commit) [ -z "${GIT_INDEX_FILE-}" ] && git_is_pushing ;;
    post-merge) [ "$*" != 0 ] && [ "$*" != 1 ] && ! git_is_merging ;;
    *) return 1 ;;
  esac
}

# Whether git, or husky for it, has started the caller itself. Without /proc that is taken on trust.
is_called_directly() {
  caller_has_its_usual_place || return
  case $caller in *.husky/*) return 0 ;; esac
  [ -f /proc/self/comm ] || return 0
  { read -r program <"/proc/$caller_parent/comm"; } 2>/dev/null && [ "$program" = git ]
}

# Whether git's own hook file is another one than the caller, and holds a shim too.
hook_file_serves() {
  # shellcheck source=hooks/route.sh
  . "$home/hooks/route.sh"
  find_route "$hook"
  [ "$route" = sure ] && [ -f "$caller" ] && [ ! "$caller" -ef "$shim_file" ] && [ ! "$caller" -ef "$hook_file" ]
}

note_call() { write_note "$served_file" "$*"; }

# Fails if another call serves this git operation. When in doubt it succeeds, since checking twice does no harm.
claim_operation() {
  served_file=$git_dir/$SERVED_FILE_PREFIX$hook served='' last_caller=''
  [ ! -f "$served_file" ] || read -r served last_caller <"$served_file"
  if [ "$last_caller" = "$caller" ] && is_called_directly; then return 0; fi
  find_git_process || return 0
  # Git runs the hook from config first, in a process of its own, and the hook file after it.
  [ "$caller" != config ] || { note_call "$git_process" config; return; }
  case $served in '') ;; "$hook_process" | "$git_process") return 1 ;; esac
  if hook_file_serves; then return 1; fi
  note_call "$hook_process" "$caller"
}

# Whether the shim is the first thing in the caller, so that running that file again repeats nothing.
shim_comes_first() {
  { read -r first_line && read -r second_line; } <"$caller" || return
  case $first_line in '#!'*) ;; *) return 1 ;; esac
  case $second_line in '# >>> handoff-hooks'*) ;; *) return 1 ;; esac
}

# What the user's pre-commit stages must be checked too, so the rest of its file runs before our work.
# Only such a shim passes its shell's flags. An `e` there is husky's `sh -e`, which a second run would lack.
may_run_rest_first() {
  case $caller_flags in '' | *e*) return 1 ;; esac
  [ -z "${HANDOFF_RERUN_BY-}" ] && caller_has_its_usual_place && [ -x "$caller" ] && shim_comes_first
}

without_shim() { sed '/^# >>> handoff-hooks/,/^# <<< handoff-hooks/d' "$1"; }

# A tool that does not know its own file with our shim in it may rename that, write it anew, and call the old one.
caller_repeats_hook_file() {
  ! caller_has_its_usual_place && [ -f "$caller" ] || return 1
  hook_file=$(git rev-parse --git-path hooks)/$hook
  [ -f "$hook_file" ] && [ ! "$caller" -ef "$hook_file" ] || return 1
  [ "$(without_shim "$caller")" = "$(without_shim "$hook_file")" ]
}

# A refusal must be given again to a second shim, whose answer may be the one that counts.
finish_hook() {
  wait
  if [ "$1" != 0 ]; then
    [ ! -f "${served_file-}" ] || note_call refused "$caller"
  elif [ -n "$ends_caller" ]; then
    exit "$REST_HAS_RUN"
  fi
}

meet_caller() {
  if is_called_as_another_hook; then skip "git is running $caller_name"; fi
  if is_called_by_another_hook "$@"; then skip "another hook has called $hook"; fi
  [ "$caller_parent" != "${HANDOFF_RERUN_BY:-nobody}" ] || skip "we are running the rest of $caller"
  go_to_top
  find_git_dir
  trap 'finish_hook $?' EXIT
  if caller_repeats_hook_file 2>/dev/null; then ends_caller=1; fi
  claim_operation || skip "this git operation has been served"
  if may_run_rest_first; then
    ends_caller=1
    HANDOFF_RERUN_BY=$$ "$caller" "$@" || exit 1
  fi
}

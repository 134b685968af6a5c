# shellcheck shell=sh
# Sourced under HANDOFF_TRACE=1. It writes to a copy of stderr, which the scripts' redirections leave alone.
exec 9>&2

trace() { printf 'handoff-hooks: trace: %s: %s\n' "${0##*/}" "$*" >&9; }

# Where `date` knows no nanoseconds, as on older macOS, times come in whole seconds.
milliseconds() {
  now=$(date +%s%N)
  case $now in *N) echo "${now%N}000" ;; *) echo "${now%??????}" ;; esac
}

timed() {
  started=$(milliseconds)
  command "$@"
  timed_status=$?
  trace "$* ($(($(milliseconds) - started)) ms, exit $timed_status)"
  return "$timed_status"
}

git() { timed git "$@"; }

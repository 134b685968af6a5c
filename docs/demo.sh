#!/bin/sh
# The main job in a temporary repository: two branches change the journal, and the merge needs no hand.
set -eu
# Then the report for a team's journal.
project=$(cd "$(dirname "$0")/.." && pwd)
cli=$project/dist/cli.cjs
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_MERGE_AUTOEDIT=no
export GIT_AUTHOR_NAME=Demo GIT_AUTHOR_EMAIL=demo@example.invalid GIT_COMMITTER_NAME=Demo GIT_COMMITTER_EMAIL=demo@example.invalid

step() { printf '\n== %s\n' "$1"; }
commit() { git add --all && git commit --quiet --message "$1"; }

step "Install once"
git init --quiet --initial-branch=main merging
cd merging
node "$cli" install
commit "Install handoff-hooks"

step "One agent records a blocker on a branch"
git switch --quiet --create login
git handoff add --agent codex --type blocker --summary "The staging database rejects logins" --next "Rotate the staging certificate"
commit "Work on login"

step "Another records a decision on main"
git switch --quiet main
git handoff add --agent claude --type decision --summary "Sessions expire after 12 hours" --file src/session.ts
commit "Settle session expiry"

step "Both commits changed HANDOFF.md; git merge login"
git merge login

step "HANDOFF.md in the merge commit"
git show HEAD:HANDOFF.md

step "Three agents work for three weeks in another repository; open its report in a browser"
git init --quiet --initial-branch=main "$folder/checkout-service"
cd "$folder/checkout-service"
node "$cli" install >/dev/null
commit "Install handoff-hooks"
node "$project/docs/demo-team.mjs"
git handoff report --out "$project/.generated/demo-report.html"

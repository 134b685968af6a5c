- name: Build the pinned handoff-hooks
  id: program
  env:
    HANDOFF_SOURCE: THE_SOURCE
    HANDOFF_COMMIT: THE_HASH
  run: |
    # Outside the checkout, so that the project's package.json and .npmrc have no say.
    git init --quiet "$RUNNER_TEMP/handoff-hooks"
    cd "$RUNNER_TEMP/handoff-hooks"
    git fetch --quiet --depth=1 -- "$HANDOFF_SOURCE" "$HANDOFF_COMMIT"
    git checkout --quiet --detach "$HANDOFF_COMMIT"
    # That commit's lock file pins the build tools.
    npm ci --include=dev --ignore-scripts --no-audit --no-fund
    npm run build

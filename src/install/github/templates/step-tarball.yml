- name: Unpack the pinned handoff-hooks
  id: program
  env:
    HANDOFF_SOURCE: THE_SOURCE
    HANDOFF_SHA256: THE_HASH
  run: |
    if ! echo "$HANDOFF_SHA256  ./$HANDOFF_SOURCE" | sha256sum --check --status; then
      echo "::error::$HANDOFF_SOURCE is missing, or is not the pinned file. Restore it, or pin another with: git handoff install --github --from <tarball>"
      exit 1
    fi
    mkdir "$RUNNER_TEMP/handoff-hooks"
    tar -xzf "./$HANDOFF_SOURCE" -C "$RUNNER_TEMP/handoff-hooks" --strip-components=1

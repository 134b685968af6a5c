# Checks a pull request's journal, and shows what it opens and closes in the job summary.
name: Handoff check
on:
  pull_request:
  merge_group:

# Anyone can open a pull request, so this workflow gets no secret and cannot write.
permissions:
  contents: read

jobs:
  handoff-check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    env:
      QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      # The branch itself is judged, and not GitHub's trial merge.
      TIP: ${{ github.event.pull_request.head.sha || github.sha }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - GET_THE_PROGRAM
      - name: Check
        run: |
          base=${QUEUE_BASE:-refs/remotes/origin/$GITHUB_BASE_REF}
          node "$RUNNER_TEMP/handoff-hooks/dist/cli.cjs" check "$base..$TIP"
      - name: Summarize
        if: ${{ !cancelled() && steps.program.outcome == 'success' }}
        run: |
          base=${QUEUE_BASE:-refs/remotes/origin/$GITHUB_BASE_REF}
          # This shortens long lists, since GitHub drops a summary of more than 1 MiB.
          node "$RUNNER_TEMP/handoff-hooks/dist/cli.cjs" diff "$base...$TIP" --markdown >>"$GITHUB_STEP_SUMMARY"

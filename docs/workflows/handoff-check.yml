# Copy to .github/workflows/. Checks a pull request's journal, and shows what it opens and closes in the job summary.
name: Handoff check
on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The branch itself, with its history, and not GitHub's trial merge.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Summarize
        run: npx --yes handoff-hooks@0.1 diff "origin/$GITHUB_BASE_REF...HEAD" --markdown >>"$GITHUB_STEP_SUMMARY"
      - name: Check
        run: npx --yes handoff-hooks@0.1 check "origin/$GITHUB_BASE_REF..HEAD"

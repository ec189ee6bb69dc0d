# For a library's own repository: fail a pull request that makes the library slower.
# Save it in .github/workflows/, and set the two values under `env`. They stand in the file because
# a pull request from a fork gets no repository variables. docs/usage.md says what a checkout must be
# in each language.
name: Benchmark

on:
  pull_request:
  # A pull request can restore only its own cache and its base branch's, so pushes fill that.
  push:
    branches: [main]

permissions:
  contents: read

env:
  LIBRARY: go/msgp
  SERDEMARK: git+https://example.com/serdemark.git

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          path: change
          fetch-depth: 2
          persist-credentials: false
      # The checkout is a merge commit, and its first parent is the base without this change.
      - name: Check out the base
        run: git -C change worktree add ../base HEAD^1
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/serdemark/toolchains
            ~/.cache/serdemark/packages
          key: serdemark-${{ runner.arch }}-${{ env.LIBRARY }}
      - name: Install serdemark
        run: pipx install "$SERDEMARK"
      # The step also fails on exit status 3, which means that it could not tell.
      - name: Compare
        run: >
          serdemark ab "$LIBRARY" ./base ./change --fail-if-slower 5% --out run
          --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: run
          path: run

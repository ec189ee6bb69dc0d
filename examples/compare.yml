# For a library's own repository: measure a pull request and its base on one runner, and compare.
# Save it in .github/workflows/, set LIBRARY, and put serdemark's git URL in the repository
# variable SERDEMARK_URL. docs/usage.md says what a checkout must be in each language.
name: Benchmark

on: pull_request

permissions:
  contents: read

env:
  LIBRARY: go/msgp
  DATASET: person

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/checkout@v4
        with:
          path: change
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/serdemark/toolchains
            ~/.cache/serdemark/packages
          key: serdemark-${{ runner.arch }}-${{ env.LIBRARY }}
      - name: Install serdemark
        env:
          URL: ${{ vars.SERDEMARK_URL }}
        run: pipx install "git+$URL"
      - name: Measure
        run: |
          for side in base change; do
            serdemark run --library "$LIBRARY" --with "$LIBRARY=./$side" -d "$DATASET" \
              --strict --out "runs/$side"
          done
      # The pinned release is in both runs too. If it moved, so did the runner.
      - name: Compare
        run: |
          serdemark compare runs/base runs/change --format markdown >> "$GITHUB_STEP_SUMMARY"
          serdemark compare runs/base runs/change --library '*@local' --fail-if-slower 10%
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: runs
          path: runs

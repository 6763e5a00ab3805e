name: gate

on:
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    name: ${{ matrix.suite }} ${{ matrix.shard }}/2
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        suite: [quick, linear]
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit and its first parent, which is the base.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Build
        run: go build -o "$RUNNER_TEMP/optbench" ./cmd/optbench
      - name: Judge the change against its base
        shell: bash
        env:
          SUITE: ${{ matrix.suite }}
          SHARD: ${{ matrix.shard }}/2
        run: |
          mkdir "$RUNNER_TEMP/gate"
          "$RUNNER_TEMP/optbench" run --base 'HEAD^1' --suite "$SUITE" --shard "$SHARD" \
            --format md --junit "$RUNNER_TEMP/gate/junit.xml" -o "$RUNNER_TEMP/gate/results.txt" |
            tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate-${{ matrix.suite }}-${{ matrix.shard }}
          path: ${{ runner.temp }}/gate

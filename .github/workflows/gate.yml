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
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - id: gate
        uses: ./
        with:
          suite: ${{ matrix.suite }}
          shard: ${{ matrix.shard }}/2
          arguments: --output=${{ runner.temp }}/results.txt
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate-${{ matrix.suite }}-${{ matrix.shard }}
          path: |
            ${{ runner.temp }}/results.txt*
            ${{ steps.gate.outputs.junit }}

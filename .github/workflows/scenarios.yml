# The reference scenarios, spread over machines with the action in ci/action. Copy this for a project of your own.
name: Scenarios

on: [pull_request]

permissions:
  contents: read

jobs:
  shards:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make build # whatever your agents need
      - uses: ./ci/action
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          key: ${{ secrets.OPENAI_API_KEY }} # optional: records what is stale, and offers that as a patch

  report:
    needs: shards
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./ci/action
        with:
          merge: "true"

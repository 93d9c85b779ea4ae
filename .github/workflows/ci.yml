name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run
  macos:
    # On a Mac the tests also read the installed apps' dictionaries and run plutil -lint.
    # They reach no real app: everything else runs against the simulator here too.
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Vocabulary and plists
        run: go test -count=1 -v -run 'Vocabulary|Plists' ./cmd/kairos-sim/... ./launchd
      - run: /bin/bash -n install.sh
      - run: make test

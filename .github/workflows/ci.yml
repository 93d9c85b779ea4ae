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
        with:
          fetch-depth: 0 # the upgrade test builds the released commit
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
  selftest:
    # The one job that reaches real apps. Mail is left out, since a runner has no account.
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Seed the grants
        run: .ci/seed-grants
      - name: Install
        run: ./install.sh --yes --apps calendar,reminders,contacts,notes,music
      - name: Self-test
        run: ~/.local/bin/kairos selftest
      - name: Collect the report and the logs
        if: always()
        run: |
          mkdir -p report
          ~/.local/bin/kairos health > report/health.txt || true
          /usr/bin/log show --last 45m --predicate 'subsystem == "com.apple.TCC"' > report/tcc.txt || true
          cp -R ~/Library/Logs/Kairos/. report/ || true
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: selftest-${{ matrix.runner }}
          path: report

#!/bin/bash
# Finds or builds Kairos' programs and runs `kairos install`, which does the rest.
# Its flags: ./install.sh --help
set -eu
here=$(cd "$(dirname "$0")" && pwd)

holds_programs() { [ -x "$1/kairos" ] && [ -x "$1/kairos-bus" ] && [ -x "$1/kairos-reader" ]; }

bin_is_current() {
  holds_programs "$here/bin" &&
    [ -z "$(cd "$here" && find cmd launchd services shared go.mod -type f ! -name '*_test.go' -newer bin/kairos | head -n 1)" ]
}

# Some Macs kill a program that has only the linker's signature, and run it once it is signed again.
install_from() {
  local folder=$1 status=0
  shift
  "$folder/kairos" version >/dev/null 2>&1 || status=$?
  if [ "$status" = 137 ]; then
    codesign --force --sign - "$folder/kairos"
  fi
  exec "$folder/kairos" install "$@"
}

if holds_programs "$here"; then
  # macOS would not start a downloaded program that Apple has not notarised.
  /usr/bin/xattr -d com.apple.quarantine "$here/kairos" "$here/kairos-bus" "$here/kairos-reader" 2>/dev/null || true
  install_from "$here" "$@"
fi
if ! bin_is_current; then
  if ! command -v go >/dev/null; then
    echo "Kairos is built with Go, which is not installed." >&2
    echo "Get it from https://go.dev/dl or with 'brew install go', then run this again." >&2
    echo "A release archive of Kairos needs no Go." >&2
    exit 1
  fi
  echo "Building Kairos. The first time, this takes a few minutes."
  "$here/cmd/build.sh" bin
  touch "$here/bin/kairos"
fi
install_from "$here/bin" "$@"

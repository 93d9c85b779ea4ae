#!/bin/sh
# Starts the Kairos for this processor. Claude Desktop may unpack programs without their
# executable bit, and macOS would not start one that is marked as downloaded.
set -eu
cd "$(dirname "$0")"
case "$(uname -m)" in
  arm64 | aarch64) cd arm64 ;;
  *) cd amd64 ;;
esac
chmod 700 kairos kairos-bus kairos-reader
/usr/bin/xattr -d com.apple.quarantine kairos kairos-bus kairos-reader >/dev/null 2>&1 || true
# Some Macs kill a program that has only the linker's signature, and run it once it is signed again.
status=0
./kairos version </dev/null >/dev/null 2>&1 || status=$?
if [ "$status" = 137 ]; then
  codesign --force --sign - kairos >&2
fi
exec "$PWD/kairos" extension "$@"

#!/bin/bash
# Builds the three programs, the same way for a release, a clone and the tests:
#   cmd/build.sh FOLDER [further flags of go build]
# KAIROS_TAGS adds build tags, and KAIROS_VERSION replaces the version number.
set -eu
cd "$(dirname "$0")/.."
folder=$1
shift

link="-s -w${KAIROS_VERSION:+ -X kairos/shared/version.Number=$KAIROS_VERSION}"
CGO_ENABLED=0 go build -trimpath -tags "${KAIROS_TAGS:-}" -ldflags "$link" "$@" \
  -o "$folder/" ./cmd/kairos ./cmd/kairos-bus ./cmd/kairos-reader

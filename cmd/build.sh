#!/bin/bash
# Builds the three programs, the same way for a release, a clone and the tests:
#   cmd/build.sh FOLDER [further flags of go build]
# KAIROS_TAGS adds build tags, and KAIROS_VERSION replaces the version number.
set -eu
cd "$(dirname "$0")/.."
folder=$1
shift

# The agents keep nearly all their code in memory, so it is built small: without HTTP/2, which
# nothing here speaks, with less padding, and without inlining (-l). Inlining stays where most
# computing is: in the runtime, in JSON, text and SQLite, over all mail, and in reading files.
tags="nethttpomithttp2,${KAIROS_TAGS:-}"
link="-s -w -funcalign 8${KAIROS_VERSION:+ -X kairos/shared/version.Number=$KAIROS_VERSION}"
busy_packages=(
  runtime internal/... sync/... cmp slices math/bits time reflect
  encoding/json bytes strings strconv unicode/... regexp modernc.org/...
  kairos/shared/text/... kairos/services/mail/...
  image/... golang.org/x/image/... compress/flate encoding/xml encoding/base64 encoding/binary bufio
)
inlining=(-gcflags=all=-l)
for package in "${busy_packages[@]}"; do
  inlining+=("-gcflags=$package=")
done

CGO_ENABLED=0 go build -trimpath -tags "$tags" -ldflags "$link" "${inlining[@]}" "$@" \
  -o "$folder/" ./cmd/kairos ./cmd/kairos-bus ./cmd/kairos-reader

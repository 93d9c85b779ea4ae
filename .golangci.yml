version: "2"
run:
  build-tags: [sim]
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, copyloopvar, nolintlint, durationcheck, gocheckcompilerdirectives]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      ignore-rules: [cancelled, restaraunt, recieve, refrence] # all but the first are the tests' typos
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]

version: "2"
run:
  build-tags: [hosts]
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    exhaustive:
      check: [switch, map]
      default-signifies-exhaustive: true
      ignore-enum-types: hosttest.Host
    gocognit:
      min-complexity: 35
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A test's table need not have every case.
      - {linters: [exhaustive], path: _test\.go}
      # The methods of run.Sink and tea.Model are described by their interfaces.
      - {linters: [revive], path: internal/, text: "exported method .* should have comment"}
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/agenthue/agenthue]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

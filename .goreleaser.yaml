version: 2
project_name: agenthue
before:
  hooks:
    - go run ./internal/testkit/tools/manuals manuals
builds:
  - main: ./cmd/agenthue
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
archives:
  - name_template: "agenthue_{{.Version}}_{{.Os}}_{{.Arch}}"
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - {src: manuals/completions/*, dst: completions}
      - {src: manuals/man/*, dst: man}
      - {src: internal/fleet/config/agenthue.schema.json, strip_parent: true}
changelog:
  disable: true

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
checksum:
  name_template: checksums.txt # scripts/get-for-action reads it
release:
  github: {owner: agenthue, name: agenthue}
  prerelease: auto
# A formula, since macOS would quarantine a cask's program, which is not notarised.
brews:
  - repository: {owner: agenthue, name: homebrew-tap, token: "{{.Env.PACKAGES_TOKEN}}"}
    directory: Formula
    skip_upload: auto
    homepage: &homepage https://github.com/agenthue/agenthue
    description: &description Gives every agent in a team its own colour
    license: MIT
    install: |
      bin.install "agenthue"
      man1.install Dir["man/*.1"]
      generate_completions_from_executable(bin/"agenthue", "completion")
    test: |
      assert_match version.to_s, shell_output("#{bin}/agenthue --version")
scoops:
  - repository: {owner: agenthue, name: scoop-bucket, token: "{{.Env.PACKAGES_TOKEN}}"}
    directory: bucket
    skip_upload: auto
    homepage: *homepage
    description: *description
    license: MIT
changelog:
  disable: true

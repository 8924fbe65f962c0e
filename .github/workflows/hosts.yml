# Hosts change every week, and the ordinary tests use pinned versions.
name: newest hosts
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  hosts:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq tmux
      - name: Allow the network namespace that keeps the hosts offline
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: go test -tags hosts -count=1 -timeout 45m -v ./internal/testkit/hosttest
        env:
          AGENTHUE_HOSTS_NEWEST: 1

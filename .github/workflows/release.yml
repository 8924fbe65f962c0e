name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yml
  archives:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          PACKAGES_TOKEN: ${{ secrets.PACKAGES_TOKEN }}
  npm:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write # npm's trusted publishing
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Publish the platforms, and then the launcher that needs them
        run: |
          VERSION=$GITHUB_REF_NAME scripts/pack-npm dist
          tag=latest
          if [[ $GITHUB_REF_NAME == *-* ]]; then tag=next; fi
          for tarball in ./dist/agenthue-{darwin,linux,win32}-*.tgz "./dist/agenthue-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --access public --tag "$tag" "$tarball"
          done

name: agenthue
description: Check the colours of a fleet of agent definitions.
branding: {icon: droplet, color: purple}
inputs:
  paths:
    description: Files or folders to check, one on each line. The default is the config's paths, or the whole checkout.
    default: ""
  policy:
    description: A preset or a rules file, in place of the config's.
    default: ""
  host:
    description: The host of every file, in place of what its folder says.
    default: ""
  binary:
    description: An agenthue that the job already has. Without it, the Action downloads the release whose tag it is used at, or else compiles.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      # Inputs go through the environment, so that they are never read as shell.
      env:
        PATHS: ${{ inputs.paths }}
        POLICY: ${{ inputs.policy }}
        HOST: ${{ inputs.host }}
        BINARY: ${{ inputs.binary }}
        REF: ${{ github.action_ref }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: |
        if [ -z "$BINARY" ]; then
          BINARY=$RUNNER_TEMP/agenthue
          # Not actions/setup-go, which would change the Go version of the caller's later steps.
          "$GITHUB_ACTION_PATH/scripts/get-for-action" "$BINARY"
        fi
        set -- --format github --policy "$POLICY" --host "$HOST" --
        while IFS= read -r path; do
          if [ -n "$path" ]; then set -- "$@" "$path"; fi
        done <<<"$PATHS"
        "$BINARY" check "$@"

name: agentpack lint
description: Check that the handoff pack for coding agents is still true. Check out with fetch-depth 0 first.
branding:
  icon: check-circle
  color: green

inputs:
  working-directory:
    description: The folder of the pack, if it is not the repository's root.
    default: .
  base:
    description: The revision to judge history against, if not the pull request's target or the default branch.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  baseline:
    description: A baseline file of findings to accept, relative to working-directory.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    # The action's own checkout is the source, so the ref after its @ pins the
    # version. It has no .git to stamp the binary from.
    - name: Build agentpack
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/agentpack-bin/" .
    # Inputs pass through the environment, so that none is read as shell code.
    - name: Check the handoff pack
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
      run: |
        "$RUNNER_TEMP/agentpack-bin/agentpack" lint --format github --strict="$STRICT" \
          ${BASE:+--base "$BASE"} ${BASELINE:+--baseline "$BASELINE"}

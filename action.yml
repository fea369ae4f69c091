name: tor gate
description: Run the gate on your goldens, or check that a confirmation report is fresh and passed
inputs:
  gate:
    description: The files and folders to gate, one on each line
  golden:
    description: The golden set to gate them against
    default: golden
  report:
    description: The JSON of each report to check, one on each line
  options:
    description: Flags for tor, such as "--docs pages --strict". Words are split at spaces, or else one is on each line
  version:
    description: The release of tor to download. The default is the tag that follows @ in `uses`
  program:
    description: A tor that is already on the runner, to use in place of a download
runs:
  using: composite
  steps:
    - run: '"$GITHUB_ACTION_PATH/ci/action"'
      shell: bash
      env:
        TOR_GATE: ${{ inputs.gate }}
        TOR_GOLDEN: ${{ inputs.golden }}
        TOR_REPORT: ${{ inputs.report }}
        TOR_OPTIONS: ${{ inputs.options }}
        TOR_VERSION: ${{ inputs.version || github.action_ref }}
        TOR_PROGRAM: ${{ inputs.program }}
        TOR_REPOSITORY: ${{ github.action_repository }}

# One job of the other workflows: a command in a Debian 12 container, as on a maintainer's machine.
name: Job
on:
  workflow_call:
    inputs:
      name: {type: string, required: true}
      command: {type: string, required: true}
      keep: {type: string, default: '', description: 'Files to upload, also after a failure'}
      cached: {type: boolean, default: true}
permissions:
  contents: read
jobs:
  run:
    name: ${{ inputs.name }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The sanitizers trace their own process, and TSan turns off address randomisation.
      options: --cap-add SYS_PTRACE --security-opt seccomp=unconfined
    timeout-minutes: 120
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 500M
      CMAKE_CXX_COMPILER_LAUNCHER: ccache
    steps:
      - name: Install what the checkout and the cache need
        run: |
          apt-get update -qq
          apt-get install -y -qq git ca-certificates curl bzip2 zstd ccache
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install micromamba, which fetches from conda-forge
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - uses: actions/cache@v5
        if: inputs.cached
        with:
          path: |
            /var/cache/ccache
            build/static/*/libraries
            build/fuzz/work/*/corpus
          key: ${{ inputs.name }}/${{ github.sha }}/${{ github.run_id }}
          restore-keys: ${{ inputs.name }}/
      - name: ${{ inputs.command }}
        run: bash -ec "$COMMAND"
        env:
          COMMAND: ${{ inputs.command }}
      - uses: actions/upload-artifact@v7
        if: always() && inputs.keep != ''
        with:
          name: ${{ inputs.name }}
          path: ${{ inputs.keep }}
          if-no-files-found: ignore

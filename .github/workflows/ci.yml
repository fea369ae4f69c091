name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: gate, command: ci/gate && ci/report --verify, keep: build/gate.xml}
          - {name: test, command: ci/test}
          - {name: sanitize, command: ci/test sanitize}
          - {name: lint, command: ci/lint}
          - {name: windows, command: ci/windows, keep: build/packages}
    name: ${{ matrix.name }}
    uses: ./.github/workflows/job.yml
    with:
      name: ${{ matrix.name }}
      command: ${{ matrix.command }}
      keep: ${{ matrix.keep }}

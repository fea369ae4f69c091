name: Weekly
on:
  schedule:
    - cron: '17 3 * * 1'
  workflow_dispatch:
permissions:
  contents: read
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: mutate, command: ci/mutate}
          - {name: fuzz, command: ci/fuzz, keep: build/fuzz/work}
          - {name: tsan, command: ci/test tsan}
          - {name: coverage, command: ci/coverage}
          - {name: newest, command: ci/newest}
          - {name: package, command: ci/package}
          # Only a fresh fetch shows that Debian has replaced a pinned library.
          - {name: windows-afresh, command: ci/windows, afresh: true}
    name: ${{ matrix.name }}
    uses: ./.github/workflows/job.yml
    with:
      name: ${{ matrix.name }}
      command: ${{ matrix.command }}
      keep: ${{ matrix.keep }}
      cached: ${{ !matrix.afresh }}

name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        preset: [release, sanitize]
    steps:
      - name: Install what the checkout needs
        run: apt-get update -qq && apt-get install -y -qq git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - name: Install micromamba, which fetches duckdb and actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      # The gate goes first, because its log says most about a change to the codec.
      - run: ci/gate
        if: matrix.preset == 'release'
      - run: ci/test ${{ matrix.preset }}
      - run: ci/report --verify
        if: matrix.preset == 'release'
      - run: ci/lint
        if: matrix.preset == 'release'
      - uses: actions/upload-artifact@v4
        if: always() && matrix.preset == 'release'
        with:
          name: gate-junit
          path: build/gate.xml

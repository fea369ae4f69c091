name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - {name: check, command: .ci/run}
          - {name: linux, command: ci/package, keep: build/packages}
          - {name: windows, command: ci/windows, keep: build/packages}
    name: ${{ matrix.name }}
    uses: ./.github/workflows/job.yml
    with:
      name: ${{ matrix.name }}
      command: ${{ matrix.command }}
      keep: ${{ matrix.keep }}
      # What people download is made from the sources alone.
      cached: false
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the programs and packages, with their hashes
        run: |
          test -s tor.exe
          test -s tor-linux-x86_64
          files=(*)
          sha256sum -- "${files[@]}" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- "${files[@]}" SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

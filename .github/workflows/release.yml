name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch: # builds everything, and publishes nothing

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the wheels
        run: pipx run cibuildwheel==4.4.0 --output-dir release
        env:
          CIBW_BUILD: cp311-* cp312-* cp313-* cp314-*
          CIBW_SKIP: "*-musllinux*"
          CIBW_ARCHS: auto64
          CIBW_TEST_COMMAND: coachwhip perft --suite
      - name: Build the executable, and play a move with it
        run: |
          pip install ".[executable]"
          pyinstaller build/coachwhip.spec --workpath .cache/pyinstaller
          echo "go depth 10" | dist/coachwhip/coachwhip | grep "^bestmove [a-h]"
          cp LICENSE dist/coachwhip/LICENSE.txt
      - name: Pack it for Windows
        if: runner.os == 'Windows'
        run: cp build/README.txt dist/coachwhip && cd dist && 7z a ../release/coachwhip-${{ matrix.name }}.zip coachwhip
      - name: Pack it
        if: runner.os != 'Windows'
        run: tar -czf release/coachwhip-${{ matrix.name }}.tar.gz -C dist coachwhip
      - name: Build the source package
        if: matrix.name == 'linux-x86_64'
        run: pipx run build --sdist --outdir release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: release

  publish:
    needs: build
    if: github.event_name == 'push' # of a tag; a manual run can be on a tag too
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the files and their checksums to the release
        run: |
          sha256sum -- coachwhip* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes coachwhip* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

# Builds a wheel and an archive for each platform. A version tag also drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-pc-windows-msvc, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    steps:
      - name: Keep links and line ends on Windows
        run: |
          git config --global core.symlinks true
          git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build
        run: |
          rustup toolchain install 1.94.0 --profile minimal
          rustup override set 1.94.0
          pip install --requirement packaging/requirements.txt
          python packaging/dist.py --out dist ${{ matrix.target }}
      - name: Install the wheel, and make the example tree with it
        run: |
          pip install --no-index dist/*.whl
          seqdist examples/data/rrna.fasta | nj | cmp - examples/data/rrna.nwk
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sneath-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag sneath-* SHA256SUMS

name: Release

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
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so that is the oldest one.
        os: [ubuntu-22.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      UV_PYTHON: "3.12"
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.UV_PYTHON }}
      - uses: astral-sh/setup-uv@v6
      - name: Install CMake and Ninja
        run: pip install cmake ninja
      - name: Install what Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          xargs sudo apt-get install -qq --no-install-recommends < packaging/debian-packages.txt
      - name: Find the compiler
        if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      # Its shader compiler knows the matrix instructions that distributions' older ones lack.
      - name: Install the Vulkan SDK
        if: runner.os != 'macOS'
        uses: jakoch/install-vulkan-sdk-action@v1
        with:
          cache: true

      - name: Build
        if: runner.os != 'Windows'
        run: uv run packaging/build.py
      # Under Git's bash, its own link.exe would hide the compiler's.
      - name: Build on Windows
        if: runner.os == 'Windows'
        shell: cmd
        run: uv run packaging/build.py

      - name: Self-test the archive
        run: packaging/proofs/unpacked-archive dist/antiphon-*
      - uses: actions/upload-artifact@v4
        with:
          name: antiphon-${{ runner.os }}
          path: dist/antiphon-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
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
          sha256sum antiphon-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes antiphon-* SHA256SUMS

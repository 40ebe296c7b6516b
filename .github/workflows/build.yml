name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # This is the Rust of every job. The build for the web uses unstable options, so try it after a change.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  # A wrong tag stops the run before anything slow begins.
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - if: github.ref_type == 'tag'
        run: cargo xtask version "$GITHUB_REF_NAME"
      - if: github.ref_type != 'tag'
        run: cargo xtask version

  debian:
    name: Every check, on Debian
    needs: version
    runs-on: ubuntu-24.04
    container: rust:bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - run: .ci/run

  godot:
    name: Godot ${{ matrix.godot }} on ${{ matrix.os }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, godot: "4.5" }
          - { os: ubuntu-24.04, godot: "4.6.3" }
          - { os: ubuntu-24.04, godot: "4.7" }
          - { os: ubuntu-24.04-arm, godot: "4.6.3" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      GODOT_VERSION: ${{ matrix.godot }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - name: Install a display, and what Godot needs to draw on it
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends imagemagick xauth xdotool xvfb \
            libegl1 libgl1 libgl1-mesa-dri libglx-mesa0 libvulkan1 mesa-vulkan-drivers libfontconfig1 \
            libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
      - run: cargo xtask engine

  systems:
    name: Tests on ${{ matrix.os }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      # These systems have no Xvfb or Wine, and can't run a Linux export.
      - run: cargo xtask test --allow-skips

  mobile:
    name: The library for ${{ matrix.target }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          # This runner has the NDK in $ANDROID_NDK_HOME.
          - { os: ubuntu-24.04, target: android }
          - { os: macos-15, target: ios }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      - run: cargo xtask library ${{ matrix.target }} --to libraries
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.target }}
          path: libraries/
          if-no-files-found: error

  package:
    needs: mobile
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/rust
      # xtask fetches Emscripten with micromamba, and Zig with pip.
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends gcc-mingw-w64-x86-64-posix python3-venv
      - uses: actions/download-artifact@v5
        with:
          pattern: library-*
          path: libraries
          merge-multiple: true
      - run: cargo xtask package --all --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: wsrf
          path: dist/*.zip
          if-no-files-found: error

  # The zip's libraries were linked on another system, so each one's own system must accept it.
  load:
    name: The zip's library on ${{ matrix.os }}
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, library: libwsrf.x86_64-unknown-linux-gnu.so }
          - { os: ubuntu-24.04-arm, library: libwsrf.aarch64-unknown-linux-gnu.so }
          - { os: windows-2025, library: wsrf.x86_64-pc-windows-gnu.dll }
          - { os: macos-15, library: libwsrf.universal-apple-darwin.dylib }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: wsrf
      - shell: python
        env:
          LIBRARY: addons/wsrf/bin/${{ matrix.library }}
        run: |
          import ctypes, glob, os, zipfile
          library = zipfile.ZipFile(glob.glob("wsrf-*.zip")[0]).extract(os.environ["LIBRARY"])
          print(ctypes.CDLL(os.path.abspath(library)).wsrf_init)

  release:
    if: github.ref_type == 'tag'
    needs: [debian, godot, systems, load]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: wsrf
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" wsrf-*.zip --verify-tag --generate-notes

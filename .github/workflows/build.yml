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

jobs:
  # Only Debian's Godot comes with export templates, so only there no test is skipped.
  debian:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    container: rust:bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, so that the library also loads with an old glibc.
          - os: ubuntu-22.04
            library: libwsrf.x86_64-unknown-linux-gnu.so
          - os: ubuntu-22.04-arm
            library: libwsrf.aarch64-unknown-linux-gnu.so
          - os: windows-latest
            library: wsrf.x86_64-pc-windows-msvc.dll
          - os: macos-latest
            library: libwsrf.universal-apple-darwin.dylib
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      LIBRARY: libraries/${{ matrix.library }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable && rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      # These systems have no Xvfb and no export templates. The job `debian` tests Linux.
      - if: runner.os != 'Linux'
        run: cargo xtask test --allow-skips
      - run: mkdir libraries
      - if: runner.os == 'Linux'
        run: cargo build --release --package wsrf && cp target/release/libwsrf.so "$LIBRARY"
      - if: runner.os == 'Windows'
        env:
          # So that players need no Visual C++ runtime.
          RUSTFLAGS: -C target-feature=+crt-static
        run: cargo build --release --package wsrf && cp target/release/wsrf.dll "$LIBRARY"
      - if: runner.os == 'macOS'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --release --package wsrf --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create -output "$LIBRARY" target/*-apple-darwin/release/libwsrf.dylib
          codesign --force --sign - "$LIBRARY"
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.os }}
          path: libraries/

  package:
    needs: [debian, library]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: libraries
          merge-multiple: true
      - run: cargo xtask package --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: wsrf
          path: dist/*.zip
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/*.zip --generate-notes

name: Rust
description: Installs the Rust that $RUSTUP_TOOLCHAIN names, and restores what it built last time.

runs:
  using: composite
  steps:
    - shell: bash
      run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --component clippy,rustfmt
    - uses: Swatinem/rust-cache@v2

# Builds and tries the wheels and the commands, and keeps them as artifacts. It publishes nothing.
name: Wheels and binaries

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
          - { runner: ubuntu-24.04, name: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, name: linux-aarch64 }
          - { runner: macos-26, name: macos-aarch64 }
          - { runner: macos-26-intel, name: macos-x86_64 }
          - { runner: windows-2025, name: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: rustup update stable --no-self-update
      - name: Build and try the command
        run: |
          cargo build --release --locked --target-dir target/command
          target/command/release/bouton prove nim "xor(heaps) == 0"
      # An artifact's files lose their run bit, and an archive inside it keeps that.
      - name: Pack the command with its licences
        run: |
          folder=bouton-${{ matrix.name }}
          mkdir "$folder"
          cp target/command/release/bouton${{ matrix.suffix }} README.md LICENSE-* "$folder"
          tar -czf "$folder.tar.gz" "$folder"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: auto
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import bouton; assert bouton.Game("nim").table(heaps=2, max=3).lost().shape == (4, 2)'
          bouton prove nim "xor(heaps) == 0"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.name }}
          path: dist/*.whl
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: bouton-${{ matrix.name }}
          path: bouton-${{ matrix.name }}.tar.gz
          if-no-files-found: error

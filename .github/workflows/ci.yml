name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: ${{ matrix.name }} (Debian 12)
    runs-on: ubuntu-24.04
    # As root on Debian, set-up installs the database servers and the rest by itself.
    container:
      image: node:20-bookworm
      # The tests take away their own network, and need orphaned processes to be reaped.
      options: --init --privileged --shm-size 1g
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: All tests, script: test }
          - { name: Installs by npm, script: 'test:install' }
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false, fetch-depth: 0 }
      - run: git config --system --add safe.directory '*'
      - run: npm install --global npm@11
      - run: npm run ${{ matrix.script }}
      - if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: test-results-${{ strategy.job-index }}
          path: test-results
          if-no-files-found: ignore

  # The engine's and the window's tests need Linux: /proc, D-Bus, X11 and Debian's database servers.
  # macOS and Windows get the checks, the tests of pure code, and a use of the packaged command line.
  package:
    name: Portable tests and packages (${{ matrix.os }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          # node-pty is compiled here, so the oldest system gives the widest package.
          - os: ubuntu-22.04
            targets: tar.gz AppImage deb
            launcher: /usr/bin/belay
          - os: macos-15
            targets: dmg
            launcher: dist/mac-arm64/Belay.app/Contents/Resources/bin/belay
          - os: windows-2025
            targets: nsis
            launcher: dist/win-unpacked/bin/belay.cmd
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libgtk-3-0 libnss3 libasound2 libgbm1 libnotify4 fonts-dejavu-core
      - run: npm run setup
      - if: runner.os != 'Linux'
        run: |
          npm run lint
          npm run typecheck
          npm run test:unit -- src/shared src/renderer
      - run: npm run package -- ${{ matrix.targets }} --from out --homepage "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y ./dist/*.deb
      - name: Save and restore a checkpoint with the packaged command line
        env:
          LAUNCHER: ${{ matrix.launcher }}
          BELAY_HOME: ${{ runner.temp }}/data
          PROJECT: ${{ runner.temp }}/project
        run: |
          mkdir "$PROJECT"
          echo before > "$PROJECT/notes.txt"
          "$LAUNCHER" checkpoint save --name first -C "$PROJECT"
          echo after > "$PROJECT/notes.txt"
          "$LAUNCHER" checkpoint restore first --yes -C "$PROJECT"
          grep -x before "$PROJECT/notes.txt"
      - uses: actions/upload-artifact@v5
        with:
          name: belay-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe
          if-no-files-found: error

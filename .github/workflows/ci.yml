name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # ./run installs the rest of the toolchain with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      # The tests pack it without compressing.
      - run: ./run bundle
      - name: Install and run the tarballs on the oldest Node that they claim
        run: |
          micromamba create --yes --prefix "$RUNNER_TEMP/node" --override-channels --channel conda-forge nodejs=22.18
          SPILLWAY_USER_NODE="$RUNNER_TEMP/node/bin/node" ./run test checkout/install

  prebuild:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu sets the oldest glibc that the addon loads on.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: headers
          create-args: --channel conda-forge libvulkan-headers vulkan-memory-allocator
      - run: pnpm install --frozen-lockfile
      - name: Compile
        run: |
          export CPATH="$MAMBA_ROOT_PREFIX/envs/headers/include"
          export VULKAN_SDK="$MAMBA_ROOT_PREFIX/envs/headers/Library"
          pnpm --filter @spillway/native-vk run build:addon
      - name: Load
        run: node -e 'require(process.argv[1])' ./packages/native-vk/prebuilds/*/native_vk.node
      - uses: actions/upload-artifact@v4
        with:
          name: prebuild-${{ matrix.os }}
          path: packages/native-vk/prebuilds
          if-no-files-found: error

  release:
    if: github.event_name == 'push' && vars.RELEASE == 'true'
    needs: [test, prebuild]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: pnpm install --frozen-lockfile
      - name: Build all but the native code
        run: pnpm build --only
      - uses: actions/download-artifact@v5
        with:
          pattern: prebuild-*
          merge-multiple: true
          path: packages/native-vk/prebuilds
      - name: Open the version pull request, or publish once it is merged
        uses: changesets/action@v2
        with:
          publish-script: pnpm exec changeset publish

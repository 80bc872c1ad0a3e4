#!/usr/bin/env bash
# Builds the layer into tools/prebuilds, where tools/src/layer/environment.ts has the loader look.
set -euo pipefail
[[ $OSTYPE == linux* ]] || exit 0
cd "$(dirname "$0")"
mkdir -p ../prebuilds
c++ -std=c++20 -O1 -Wall -Wextra -shared -fPIC -fvisibility=hidden -pthread -s -Wl,-z,nodelete \
  ./*.cc -o ../prebuilds/libVkLayer_spillway_test.so
cp manifest.json ../prebuilds/

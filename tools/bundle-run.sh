#!/usr/bin/env bash
# The portable bundle's ./run: `test [ARGS…]`, `exec CMD…`, or any spillway command.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
export PATH=$root/runtime/bin:$PATH
export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$root/runtime/vulkan
export VK_ADD_LAYER_PATH=$root/runtime/vulkan

case ${1-} in
  exec) shift && exec "$@" ;;
  test) shift && cd "$root" && exec node node_modules/vitest/vitest.mjs run "$@" ;;
  *) exec node "$root/apps/bench/dist/spillway.js" "$@" ;;
esac

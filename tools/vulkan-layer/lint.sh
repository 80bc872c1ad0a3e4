#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
clang-format --dry-run --Werror ./*.{cc,h}
printf '%s\n' ./*.cc | xargs -P 2 -I {} clang-tidy --quiet --config-file=../../packages/native-vk/native/.clang-tidy \
  --header-filter='^(\./|.*/vulkan-layer/)[a-z]+\.h$' {} -- -std=c++20 -idirafter "$(c++ -print-file-name=include)"

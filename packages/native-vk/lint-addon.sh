#!/usr/bin/env bash
set -euo pipefail
clang-format --dry-run --Werror native/*.{cc,h}
# vma.cc holds only VMA's own implementation. conda-forge's clang-tidy comes without stddef.h, so it gets the compiler's.
printf '%s\n' native/*.cc | grep -v vma.cc | xargs -P 2 -I {} clang-tidy --quiet {} -- \
  -std=c++20 -DNAPI_VERSION=9 -DNAPI_CPP_EXCEPTIONS -DNODE_ADDON_API_CPP_EXCEPTIONS_ALL \
  -idirafter "$(c++ -print-file-name=include)" -isystem node_modules/node-addon-api \
  -isystem "$(node -p 'path.resolve(process.execPath, "../../include/node")')"

# Sourced by ./run, which sets $root and $state. Finds or installs what toolchain.txt lists.
prefix=$state/env

has_node() { node -e "process.exit(process.versions.node.localeCompare('$1', 'en', { numeric: true }) < 0 ? 1 : 0)"; }
has_header() { printf '#include <%s>\n#if !(%s)\n#error\n#endif\n' "$1" "$2" | c++ -E -x c++ -; }
has_library() { PATH=$PATH:/sbin ldconfig -p | grep -F "$1"; }
has_vma() {
  local current='defined(VMA_KHR_MAINTENANCE5)' # VMA 3.1 or later
  has_header vk_mem_alloc.h "$current" || has_header vma/vk_mem_alloc.h "$current"
}
# Only Vulkan 1.4 builds count: Dawn rejects older lavapipes, and older layers misjudge timeline semaphores.
has_manifest() { cat /usr/{,local/}share/vulkan/$1 | grep '"api_version" *: *"1\.[4-9]' || [[ $OSTYPE != linux* ]]; }

find_conda() { command -v micromamba || command -v mamba || command -v conda; }
can_complete_toolchain() { [[ -s $state/missing ]] && [[ -d $prefix/conda-meta || -n $(find_conda) ]]; }

install_toolchain() {
  local package check conda missing=()
  # Under `./run exec` the prefix is already on the paths, and must not pass for the machine's own tools.
  PATH=${PATH//"$prefix"//nonexistent}
  export CPATH=${CPATH:+${CPATH//"$prefix"//nonexistent}}
  while read -r package check; do
    [[ $package == '#' ]] || (set +o pipefail && eval "$check") </dev/null &>/dev/null || missing+=("$package")
  done <"$root/tools/toolchain.txt"
  local create=(create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge ${missing[@]+"${missing[@]}"})
  conda=$(find_conda || true)

  : >"$state/missing"
  if ((${#missing[@]})) && [[ -n $conda ]]; then
    echo "Installing from conda-forge into $prefix: ${missing[*]}"
    rm -rf "$prefix"
    "$conda" "${create[@]}"
  elif ((${#missing[@]})) && [[ ! -d $prefix/conda-meta ]]; then
    cat >"$state/missing" <<END
This machine lacks: ${missing[*]}
Spillway runs what it can without them. To get them, install micromamba (or mamba, or conda) and run:
  micromamba$(printf ' %q' "${create[@]}")
END
  fi

  # Only these two go on the library path: the rest of the prefix would shadow what a GPU's driver links to.
  rm -rf "$state/lib" && mkdir "$state/lib"
  for package in libvulkan.so.1 libVkLayer_khronos_validation.so; do
    if [[ $package == libvulkan* ]] && has_library "$package" &>/dev/null; then continue; fi
    if [[ -e $prefix/lib/$package ]]; then ln -s "$prefix/lib/$package" "$state/lib/"; fi
  done
}

use_toolchain() {
  export PATH=$state/pnpm/node_modules/.bin:$prefix/bin:$root/node_modules/.bin:$PATH
  export CPATH=$prefix/include${CPATH:+:$CPATH}
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$state/lib
  # VK_ADD_* extends the loader's search, so the machine's own drivers stay visible.
  export VK_ADD_DRIVER_FILES=${VK_ADD_DRIVER_FILES:+$VK_ADD_DRIVER_FILES:}$prefix/share/vulkan/icd.d
  export VK_ADD_LAYER_PATH=${VK_ADD_LAYER_PATH:+$VK_ADD_LAYER_PATH:}$prefix/share/vulkan/explicit_layer.d
  export TURBO_TELEMETRY_DISABLED=1
}

install_packages() {
  if ! has_node 22.18 2>/dev/null; then
    echo "Nothing can run without Node 22.18 or later."
    return 1
  fi
  local wanted
  wanted=$(node -p 'require("./package.json").packageManager')
  if [[ pnpm@$(cd / && pnpm --version 2>/dev/null) != "$wanted" ]]; then
    npm install --prefix "$state/pnpm" --no-save --loglevel=error "$wanted"
    hash -r
  fi
  pnpm install --reporter=append-only --loglevel=warn
}

build_workspace() {
  # Without a compiler or the headers there is no addon or test layer, and the WebGPU and CPU backends still work.
  if grep -qE 'lacks:.*(compiler|make|python|headers|allocator)' "$state/missing"; then
    set -- --only
  fi
  turbo run build "$@" --output-logs=errors-only
}

#!/bin/sh
# Compiles the library's sources and its public headers for Windows with mingw-w64, without linking.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
target=x86_64-w64-mingw32
if ! command -v $target-gcc >/dev/null || ! command -v $target-g++ >/dev/null; then
    echo "This needs mingw-w64 (on Debian and Ubuntu, the package g++-mingw-w64-x86-64-posix)." >&2
    exit 1
fi

# The native build makes the headers of the library's own shaders.
configure default
cmake --build "$build" --parallel "$jobs" --target pawl

# The environment's headers come last, and serve for Vulkan, SDL and the rest, which are the same on every system.
set -- -c -o /dev/null -Iinclude -Isrc
for folder in . vma webgpu; do set -- "$@" -idirafter "$CONDA_PREFIX/include/$folder"; done
for folder in "$build"/src/*/*_shaders; do set -- "$@" "-I$folder"; done
set -- "$@" -DPAWL_EXPORTS -DPAWL_HAS_VULKAN -DPAWL_HAS_WEBGPU -DPAWL_HAS_SDL '-DREWRITER_STAMP=""'

# mingw-w64's own isfinite and signbit would trip -Wfloat-conversion.
# shellcheck disable=SC2119 # all files, and not the arguments above
files=$(list_files | grep -v '^src/webgpu/browser')
for_files '^src/.*\.c$|^include/pawl/(pawl|sdl3|glfw)\.h$' \
    $target-gcc "$@" -std=gnu11 -Wall -Wextra -Wconversion -Wno-float-conversion -Werror -x c
for_files '^src/.*\.cpp$' $target-g++ "$@" -std=c++17
echo "The library compiles for Windows."

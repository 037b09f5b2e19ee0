# shellcheck shell=sh disable=SC2154
# Builds for other systems, for scripts that have sourced common.sh.
. scripts/debian.sh

# require PROGRAM PACKAGE ends the script if the program is missing.
require() {
    command -v "$1" >/dev/null && return
    echo "This needs $1 (on Debian and Ubuntu, the package $2)." >&2
    exit 1
}

# link_headers FOLDER NAME... links headers of the environment that serve on every system. The rest would not.
link_headers() {
    into=$1
    shift
    mkdir -p "$into"
    for name in vulkan vk_video vma vk_mem_alloc.h spirv xxhash.h "$@"; do
        if [ -e "$CONDA_PREFIX/include/$name" ]; then ln -sfn "$CONDA_PREFIX/include/$name" "$into/$name"; fi
    done
}

# cross_test PRESET [CTEST ARGUMENT...] builds the preset, and runs its tests. The native run has the
# validation layer look at the same calls, so this one saves its time.
cross_test() {
    fetch_sources "$PWD/build-$1/sources" cmocka jansson
    unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
    configure "$1"
    shift
    cmake --build "$build" --parallel "$jobs" -- -k0
    VK_LOADER_LAYERS_DISABLE="*validation" ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"
}

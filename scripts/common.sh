# shellcheck shell=sh disable=SC2034
# Shared by the scripts in this folder, which source it from the project's root.

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# configure PRESET sets $build to the preset's folder, and makes sure that it can be built.
configure() {
    if [ "$1" = default ]; then build=build; else build=build-$1; fi
    if [ ! -f "$build/build.ninja" ] || [ -n "$(find CMakePresets.json -newer "$build/build.ninja")" ]; then
        cmake --preset "$1" --log-level=WARNING
    fi
}

# shellcheck shell=sh disable=SC2034,SC2154
# Shared by the scripts in this folder, which source it from the project's root.

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# configure PRESET sets $build to the preset's folder, and makes sure that it can be built.
configure() {
    if [ "$1" = default ]; then build=build; else build=build-$1; fi
    if [ ! -f "$build/build.ninja" ] || [ -n "$(find CMakePresets.json -newer "$build/build.ninja")" ]; then
        cmake --preset "$1" --log-level=WARNING
    fi
}

# list_files [FILE...] prints, one a line, the named files (relative to where the user called ./run) or else all of the
# project's own.
list_files() {
    if [ $# -gt 0 ]; then
        (root=$PWD && cd "${INIT_CWD:-.}" && realpath -e --relative-to="$root" -- "$@")
    else
        git ls-files --cached --others --exclude-standard | while IFS= read -r file; do
            if [ -f "$file" ]; then printf '%s\n' "$file"; fi
        done
    fi
}

has_files() { printf '%s\n' "$files" | grep -qE "$1"; }

# for_files PATTERN COMMAND... runs the command on each file in $files whose name matches, several at a time.
for_files() {
    pattern=$1
    shift
    printf '%s\n' "$files" | grep -E "$pattern" | xargs -r -d '\n' -n 1 -P "$jobs" "$@"
}

js_files='\.(js|mjs|ts)$'
c_files='\.(c|cpp|h|hpp)$'

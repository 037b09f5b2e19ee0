#!/bin/sh
# test-install.sh [shared] [static] [fetched] uses pawl as another project would, outside the checkout: from a package
# that has been moved, with find_package and with pkg-config, and through FetchContent.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
root=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL="$jobs"
strict="-Wall -Wconversion -pedantic -Werror"

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# quietly COMMAND... shows the output only of a failure.
quietly() { "$@" >"$outside/log" 2>&1 || fail "$(cat "$outside/log")" "This failed: $*"; }

# start FOLDER makes a fresh project of one in tests/install and the compute example, and goes into it.
start() {
    project=$(mktemp -d "$outside/project.XXXXXX")
    cp "$root/tests/install/$1"/* "$root/examples/compute.c" "$root/examples/shaders/square.comp" "$project"
    cd "$project"
}

# squares WAY COMMAND... runs a consumer.
squares() {
    way=$1
    shift
    [ "$("$@" | xargs)" = "1 4 9 16 25 36 49 64" ] || fail "The wrong result: $way."
    echo "ok: $way"
}

# with_cmake WAY FOLDER OPTION...
with_cmake() {
    way=$1
    start "$2"
    shift 2
    quietly cmake -B build "$@"
    quietly cmake --build build --target compute
    squares "$way" build/compute
}

# succeeds WAY FOLDER PROGRAM OPTION builds a copy of one of the checkout's projects, and runs its program.
succeeds() {
    project=$(mktemp -d "$outside/project.XXXXXX")
    cp "$root/$2"/* "$project"
    cd "$project"
    quietly cmake -B build "$4"
    quietly cmake --build build
    quietly "build/$3"
    echo "ok: $1"
}

# with_pkg_config KIND PREFIX
with_pkg_config() {
    start cxx
    "$2/bin/pawl-shader" square.comp -o square.comp.h
    # pkg-config escapes its output for a shell, and xargs reads it as one would.
    # shellcheck disable=SC2086 # the flags are several words
    PKG_CONFIG_PATH=$2/lib/pkgconfig pkg-config --cflags --libs pawl | xargs cc -std=c11 $strict compute.c -o from-c
    # shellcheck disable=SC2086
    PKG_CONFIG_PATH=$2/lib/pkgconfig pkg-config --cflags --libs pawl-glsl |
        xargs c++ -std=c++17 $strict compute.cpp -o from-cxx
    squares "$1, pkg-config, C11" env LD_LIBRARY_PATH="$2/lib" ./from-c
    squares "$1, pkg-config, C++17" env LD_LIBRARY_PATH="$2/lib" ./from-cxx
}

check_exports() {
    names=$(nm --defined-only --extern-only --format=just-symbols "$@")
    ! printf '%s\n' "$names" | grep -v '^pawl_' || fail "The library exports these names, which are not its API."
}

check_needs() {
    needs=$(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p')
    runtime='ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)'
    ! printf '%s\n' "$needs" | grep -vE "^(libvulkan|libSPIRV-Tools(-shared)?|$runtime)\.so" ||
        fail "The library links these, besides Vulkan and SPIRV-Tools."
}

# packaged KIND BUILD_SHARED_LIBS. The builds are kept for the next run.
packaged() {
    build=$root/build-install/$1
    quietly cmake -S "$root" -B "$build" -DBUILD_SHARED_LIBS="$2" -DBUILD_TESTING=OFF -DCMAKE_INSTALL_LIBDIR=lib
    quietly cmake --build "$build"
    quietly cpack --config "$build/CPackConfig.cmake" -B "$outside/$1"
    prefix="$outside/moved $1"
    mkdir "$prefix"
    tar -xf "$outside/$1"/pawl-*.tar.gz -C "$prefix" --strip-components=1
    rm -r "${outside:?}/$1"

    ! grep -rlF "$root" "$prefix/lib/cmake" "$prefix/lib/pkgconfig" || fail "These files name the checkout."
    if [ "$1" = shared ]; then
        check_exports --dynamic "$prefix"/lib/*.so
        check_needs "$prefix/lib/libpawl.so"
    else
        check_exports "$prefix"/lib/*.a
    fi
    quietly "$prefix/bin/pawl-info"
    succeeds "$1, the tutorial" docs/tutorial bars -DCMAKE_PREFIX_PATH="$prefix"
    succeeds "$1, Dear ImGui" tests/install/imgui panel -DCMAKE_PREFIX_PATH="$prefix"
    with_cmake "$1, find_package, C11" find -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="-std=c11 $strict"
    with_cmake "$1, find_package, C++17" cxx -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS="-std=c++17 $strict"
    # pkg-config 0.29 splits a path at its spaces, and pkgconf garbles one that is quoted for it.
    mv "$prefix" "$outside/$1"
    with_pkg_config "$1" "$outside/$1"
}

# The repository holds the files as they are now, committed or not. An unoptimised build is the quickest.
fetched() {
    repository=$outside/pawl.git
    git init --quiet --bare --initial-branch=main "$repository"
    git --git-dir="$repository" --work-tree="$root" -C "$root" add --all
    git --git-dir="$repository" --work-tree="$root" -c user.name=test -c user.email=test@localhost \
        -c commit.gpgsign=false commit --quiet --no-verify --message=pawl
    with_cmake "FetchContent, C11" fetch -DPAWL_URL="file://$repository" -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DPAWL_LTO=OFF
}

[ $# -gt 0 ] || set -- shared static fetched
for kind; do
    case $kind in
    shared) packaged shared ON ;;
    static) packaged static OFF ;;
    fetched) fetched ;;
    *) fail "There is no kind \"$kind\": name shared, static or fetched." ;;
    esac
done

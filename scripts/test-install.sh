#!/bin/sh
# test-install.sh [package] [shared] [static] [fetched] uses pawl as another project would, outside the checkout: from
# the archive of package.sh, in a bare Debian too; from a shared and a static install; and through FetchContent.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/debian.sh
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

check_needs_no_checkout() {
    ! grep -rlF -e "$root" -e "$CONDA_PREFIX" "$prefix/lib/cmake" "$prefix/lib/pkgconfig" ||
        fail "These files name the checkout."
    ! find "$prefix/bin" "$prefix/lib" -type f \( -name 'pawl-*' -perm -u+x -o -name 'libpawl*.so.*' \) -exec ldd {} + |
        grep -F -e "$root" -e "$CONDA_PREFIX" -e 'not found' || fail "The install needs these libraries."
}

# unpack ARCHIVE puts it in a new folder, $prefix, whose name has a space.
unpack() {
    prefix="$outside/moved $kind"
    mkdir "$prefix"
    tar -xf "$1" -C "$prefix" --strip-components=1
    check_needs_no_checkout
}

use_installed() {
    quietly env LD_LIBRARY_PATH="$CONDA_PREFIX/lib" "$prefix/bin/pawl-info" # the system may have no Vulkan loader
    succeeds "$kind, the tutorial" docs/tutorial bars -DCMAKE_PREFIX_PATH="$prefix"
    succeeds "$kind, Dear ImGui" tests/install/imgui panel -DCMAKE_PREFIX_PATH="$prefix"
    with_cmake "$kind, find_package, C11" find -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="-std=c11 $strict"
    with_cmake "$kind, find_package, C++17" cxx -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS="-std=c++17 $strict"
    # pkg-config 0.29 splits a path at its spaces, and pkgconf garbles one that is quoted for it.
    mv "$prefix" "$outside/$kind"
    prefix=$outside/$kind
    with_pkg_config "$kind" "$prefix"
}

check_stands_alone() {
    ! grep -rlF -e "$root" -e "$CONDA_PREFIX" "$prefix" || fail "These files name the checkout."
    for file in "$prefix"/lib/*.so "$prefix"/bin/*; do
        ! readelf --dynamic "$file" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' |
            grep -vE '^(ld-linux.*|lib(c|m|dl|rt|pthread|pawl))\.so' || fail "$file needs these, besides the C library."
    done
    size=$(wc -c <"$prefix/lib/libpawl.so")
    [ "$size" -le 6000000 ] || fail "The library has $size bytes, which is more than 6 MB."
    echo "ok: the library has $size bytes, and needs only the C library"
}

# in_debian COMMAND... runs in $project, and sees only that, the package at /tmp/pawl, and Debian's files.
in_debian() {
    bwrap --ro-bind "$debian" / --proc /proc --dev /dev --tmpfs /tmp --ro-bind "$prefix" /tmp/pawl \
        --bind "$project" /tmp/project --chdir /tmp/project --clearenv --setenv PATH /usr/bin:/bin --setenv HOME /tmp "$@"
}

use_in_debian() {
    debian=$root/build-install/debian
    extract_debian "$debian" bookworm base-files,dash,coreutils,gcc,libc6-dev,make,cmake,mesa-vulkan-drivers
    start find
    quietly in_debian cmake -B build -DCMAKE_PREFIX_PATH=/tmp/pawl
    quietly in_debian cmake --build build
    squares "package, on a bare Debian" in_debian build/compute
    quietly in_debian /tmp/pawl/bin/pawl-info --check

    loader=$(cd "$debian" && echo usr/lib/*/libvulkan.so.1.*)
    in_debian --ro-bind /dev/null "/$loader" build/compute 2>&1 | grep -q 'Install.*libvulkan1' ||
        fail "Without Vulkan's loader, the program did not say what to install."
}

package() {
    quietly sh "$root/scripts/package.sh"
    unpack "$root"/build-package/pawl-*.tar.gz
    check_exports --dynamic "$prefix"/lib/*.so
    check_stands_alone
    use_installed
    use_in_debian
}

# The default build links the environment's shared libraries.
shared() {
    quietly sh "$root/scripts/build.sh" default pawl pawl_glsl pawl-shader pawl-info
    prefix=$outside/shared
    quietly cmake --install "$root/build" --prefix "$prefix"
    check_needs_no_checkout
    with_pkg_config shared "$prefix"
}

# The build is kept for the next run.
static() {
    build=$root/build-install/static
    quietly cmake -S "$root" -B "$build" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_INSTALL_LIBDIR=lib
    quietly cmake --build "$build"
    quietly cpack --config "$build/CPackConfig.cmake" -B "$outside/cpack"
    unpack "$outside"/cpack/pawl-*.tar.gz
    check_exports "$prefix"/lib/*.a
    use_installed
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

[ $# -gt 0 ] || set -- package shared static fetched
for kind; do
    case $kind in
    package) package ;;
    shared) shared ;;
    static) static ;;
    fetched) fetched ;;
    *) fail "There is no kind \"$kind\": name package, shared, static or fetched." ;;
    esac
done

#!/bin/sh
# Installs the shared and the static library with plain CMake, moves each, and uses it as another project would.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

check_names() {
    foreign=$(nm --defined-only --extern-only --format=just-symbols "$@" | grep -v '^pawl_' || true)
    if [ -n "$foreign" ]; then
        printf 'The library exports names that are not its API:\n%s\n' "$foreign" >&2
        exit 1
    fi
}

for shared in ON OFF; do
    work=$PWD/build-install/shared-$shared
    rm -rf "$work/installed" "$work/moved" "$work/consumer"
    cmake -S . -B "$work/pawl" -G Ninja --log-level=WARNING -DBUILD_SHARED_LIBS=$shared -DBUILD_TESTING=OFF \
        -DCMAKE_INSTALL_LIBDIR=lib
    cmake --build "$work/pawl" --parallel "$jobs"
    cmake --install "$work/pawl" --prefix "$work/installed" >/dev/null
    mv "$work/installed" "$work/moved"
    lib=$work/moved/lib
    if [ $shared = ON ]; then check_names --dynamic "$lib"/*.so; else check_names "$lib"/*.a; fi

    cmake -S tests/install/consumer -B "$work/consumer" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$work/moved"
    cmake --build "$work/consumer"
    "$work/consumer/consumer"

    PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs pawl |
        xargs cc tests/install/consumer/main.c -o "$work/consumer/by-pkg-config"
    LD_LIBRARY_PATH=$lib "$work/consumer/by-pkg-config"
done
echo "The shared and the static library both install and link."

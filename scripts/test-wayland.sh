#!/bin/sh
# test-wayland.sh [CTEST ARGUMENT...] runs the tests of windows under headless Weston, on Debian's or Ubuntu's lavapipe.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/debian.sh
configure default
driver=$(fetch_lavapipe "$PWD/$build/tests/debian")
grep -qF "=$driver" "$build/CMakeCache.txt" || cmake "$build" --log-level=WARNING -DPAWL_WAYLAND_DRIVER="$driver"
scripts/build.sh default test_wayland_glfw test_wayland_sdl3
ctest --test-dir "$build" --parallel 4 --output-on-failure --no-tests=error -R wayland "$@"

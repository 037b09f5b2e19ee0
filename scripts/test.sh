#!/bin/sh
# test.sh PRESET [CTEST ARGUMENT...] builds everything and runs the tests.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
configure "$1"
shift
cmake --build "$build" --parallel "$jobs"
if ! command -v Xvfb >/dev/null || ! command -v openbox >/dev/null; then
    echo "The tests of windows will be skipped: they need Xvfb and openbox, from your system's packages." >&2
fi
ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"

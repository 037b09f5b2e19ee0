#!/bin/sh
# test.sh PRESET [CTEST ARGUMENT...] builds everything and runs the tests.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
configure "$1"
shift
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"

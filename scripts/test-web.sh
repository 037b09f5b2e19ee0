#!/bin/sh
# test-web.sh [--firefox] [CTEST ARGUMENT...] builds the tests and examples to wasm, and runs them in headless Chromium,
# or in the Firefox on PATH or in PAWL_FIREFOX.
set -eu
if [ "${1:-}" = --firefox ]; then
    export PAWL_BROWSER=firefox
    shift
fi
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/web.sh
fetch_sources "$PWD/build-web/sources" cmocka jansson
configure_web
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"

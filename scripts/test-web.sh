#!/bin/sh
# test-web.sh [CTEST ARGUMENT...] builds the tests and examples to wasm, and runs them in headless Chromium.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/web.sh
fetch_sources "$PWD/build-web/sources" cmocka jansson
configure_web
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --parallel 2 --output-on-failure --no-tests=error "$@"

#!/bin/sh
# web-demo.sh [--port N | --png FILE] builds the examples for browsers, and serves them or takes a screenshot.
set -eu
cd "$(dirname "$0")/.."
project=$PWD
. scripts/common.sh
. scripts/web.sh
{
    configure_web
    cmake --build "$build" --parallel "$jobs" --target pages
} >&2
cd "${INIT_CWD:-.}"
exec node "$project/scripts/web/demo.mjs" "$project/$build/examples/web" "$@"

#!/bin/sh
# web-demo.sh [--port N | --png FILE] builds the examples for browsers, and serves them or takes a screenshot.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"
. scripts/common.sh
. scripts/web.sh
{
    configure_web
    cmake --build "$build" --parallel "$jobs" --target pages
} >&2
cd "${INIT_CWD:-.}"
exec node "$root/scripts/web/demo.mjs" "$root/$build/examples/web" "$@"

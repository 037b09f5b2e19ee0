#!/bin/sh
# build.sh PRESET [TARGET...] builds the targets, or everything.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
configure "$1"
shift
cmake --build "$build" --parallel "$jobs" ${1:+--target} "$@"

#!/bin/sh
# format.sh [FILE...] rewrites C and C++ in the project's style.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
files=$(list_files "$@")
for_files "$c_files" clang-format -i

#!/bin/sh
# format.sh [FILE...] rewrites C, C++ and Python in the project's style.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
files=$(list_files "$@")
for_files "$c_files" clang-format -i
for_files '\.py$' ruff format --quiet

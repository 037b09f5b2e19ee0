#!/bin/sh
# format.sh [FILE...] rewrites C, C++, Java, Kotlin, JavaScript and Python in the project's style.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/web.sh
files=$(list_files "$@")
for_files "$c_files" clang-format -i
if has_files '\.(java|kt)$'; then sh scripts/java.sh format; fi
if has_files "$js_files"; then
    (use_web_tools && for_files "$js_files" node_modules/.bin/prettier --log-level=warn --write)
fi
for_files '\.py$' ruff format --quiet

#!/bin/sh
# lint.sh [FILE...] runs clang-format, shellcheck, ruff, mypy, the bindings' checkers, Prettier, tsc, layers.py and
# clang-tidy, and fails if any objects.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/web.sh
files=$(list_files "$@")
status=0

for_files "$c_files" clang-format --dry-run --Werror || status=1
python scripts/layers.py || status=1
for_files '\.sh$|(^|/)run$' shellcheck --external-sources || status=1
for_files '\.py$' ruff check --quiet || status=1
for_files '\.py$' ruff format --quiet --diff || status=1
# The Python binding needs its own packages, and so its own run of mypy.
python_files=$(printf '%s\n' "$files" | grep '\.py$' | grep -vE '(^|/)tests/|bindings/python/' || true)
printf '%s' "$python_files" | xargs -r -d '\n' mypy --no-error-summary || status=1
if has_files 'bindings/python/'; then sh scripts/python.sh lint || status=1; fi
if has_files '\.(java|kt)$'; then sh scripts/java.sh lint || status=1; fi
if has_files "$js_files"; then
    (use_web_tools && for_files "$js_files" node_modules/.bin/prettier --log-level=warn --check && node_modules/.bin/tsc) ||
        status=1
fi

# clang-tidy reads generated headers, so a full run builds first. It checks headers through the files that include them.
configure default
if [ $# -eq 0 ]; then cmake --build "$build" --parallel "$jobs"; fi
all_files=$files
builds() { grep -qsF "/$2\"" "$1/compile_commands.json"; }
files=$(printf '%s\n' "$all_files" | grep -E '\.(c|cpp)$' | while IFS= read -r file; do
    if builds "$build" "$file"; then
        printf '%s\n' "$file"
    elif ! builds build-web "$file"; then
        echo "clang-tidy leaves out $file, which this system does not build." >&2
    fi
done)

# The commands are gcc's: clang does not know one of their flags, nor where gcc looks for headers.
mkdir -p "$build/lint"
sed 's/ -fno-gnu-unique//' "$build/compile_commands.json" >"$build/lint/compile_commands.json"
for_files . clang-tidy --quiet -p "$build/lint" --extra-arg="--sysroot=$(cc -print-sysroot)" \
    --extra-arg="-isystem$CONDA_PREFIX/include" || status=1

# What only a browser runs, once ./run test-web has built it. One of those flags is Emscripten's own.
files=$(printf '%s\n' "$all_files" | grep '\.c$' | while IFS= read -r file; do
    if builds build-web "$file" && ! builds "$build" "$file"; then printf '%s\n' "$file"; fi
done)
if [ -n "$files" ]; then
    mkdir -p build-web/lint
    sed 's/ -sSUPPORT_LONGJMP=wasm//' build-web/compile_commands.json >build-web/lint/compile_commands.json
    sysroot=$(echo "$PWD"/.pixi/envs/emscripten/lib/emscripten-*/cache/sysroot)
    # That check loses its place in Emscripten's headers.
    for_files . clang-tidy --quiet -p build-web/lint --extra-arg=--target=wasm32-unknown-emscripten \
        --extra-arg="--sysroot=$sysroot" --checks=-readability-duplicate-include || status=1
fi
exit $status

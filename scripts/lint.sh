#!/bin/sh
# lint.sh [FILE...] runs clang-format, shellcheck, ruff, mypy and clang-tidy, and fails if any of them objects.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
files=$(list_files "$@")
status=0

for_files "$c_files" clang-format --dry-run --Werror || status=1
for_files '\.sh$|(^|/)run$' shellcheck --external-sources || status=1
for_files '\.py$' ruff check --quiet || status=1
for_files '\.py$' ruff format --quiet --diff || status=1
python_files=$(printf '%s\n' "$files" | grep '\.py$' || true)
printf '%s' "$python_files" | xargs -r -d '\n' mypy --no-error-summary || status=1

# clang-tidy reads generated headers, so a full run builds first. It checks headers through the files that include them.
configure default
if [ $# -eq 0 ]; then cmake --build "$build" --parallel "$jobs"; fi
files=$(printf '%s\n' "$files" | grep -E '\.(c|cpp)$' | while IFS= read -r file; do
    if grep -qF "/$file\"" "$build/compile_commands.json"; then
        printf '%s\n' "$file"
    else
        echo "clang-tidy leaves out $file, which this system does not build." >&2
    fi
done)

# The commands are gcc's: clang does not know one of their flags, nor where gcc looks for headers.
mkdir -p "$build/lint"
sed 's/ -fno-gnu-unique//' "$build/compile_commands.json" >"$build/lint/compile_commands.json"
for_files . clang-tidy --quiet -p "$build/lint" --extra-arg="--sysroot=$(cc -print-sysroot)" \
    --extra-arg="-isystem$CONDA_PREFIX/include" || status=1
exit $status

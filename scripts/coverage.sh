#!/bin/sh
# coverage.sh runs the tests of the core and of src/spirv/, and lists the lines that were not run in
# build-coverage/lines.txt.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
configure coverage
find "$build" -name '*.gcda' -delete
# The slow tests that reach no further lines are left out.
scripts/test.sh coverage -R '^(vulkan|webgpu|sdl)\.|^null|^spirv_' -E 'window|glsl|\.(limits|threads)|(webgpu|sdl)\.(faults|kit|stress|api_out)'
: >"$build/lines.txt"
for layer in core spirv; do
    gcovr --filter "src/$layer/" --gcov-ignore-parse-errors all --txt "$build/$layer.txt" "$build/src/$layer"
    cat "$build/$layer.txt" >>"$build/lines.txt"
    awk -v layer="$layer" '/^TOTAL/ { printf "src/%s/: %d of %d lines, %.1f%%\n", layer, $3, $2, 100 * $3 / $2 }' "$build/$layer.txt"
done

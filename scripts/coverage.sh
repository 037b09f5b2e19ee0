#!/bin/sh
# coverage.sh runs the tests of the core and of src/spirv/, and fails if either has under 95% of its lines run.
# build-coverage/lines.txt then lists the lines that were not.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
configure coverage
find "$build" -name '*.gcda' -delete
# The slow tests that reach no further lines are left out.
scripts/test.sh coverage -R '^(vulkan|webgpu|sdl)\.|^null|^spirv_' -E 'window|glsl|\.(limits|threads)|(webgpu|sdl)\.(faults|kit|stress|api_out)'
status=0
: >"$build/lines.txt"
for layer in core spirv; do
    gcovr --filter "src/$layer/" --gcov-ignore-parse-errors all --txt "$build/$layer.txt" --fail-under-line 95 \
        "$build/src/$layer" || status=1
    cat "$build/$layer.txt" >>"$build/lines.txt"
    awk -v layer="$layer" '/^TOTAL/ { printf "src/%s/: %d of %d lines, %.1f%%\n", layer, $3, $2, 100 * $3 / $2 }' "$build/$layer.txt"
done
exit $status

#!/bin/sh
# soak.sh [faults|limits [TEST]] runs the long forms of tests/faults and tests/limits on lavapipe: every fault, 100,000
# frames and a million objects. TEST is a pattern for the names of tests.
set -eu
cd "$(dirname "$0")/.."
case ${1:-} in
'') scripts/soak.sh faults && exec scripts/soak.sh limits ;;
faults | limits) ;;
*) echo "Name a part, or none: ./run soak faults, or ./run soak limits" >&2 && exit 2 ;;
esac
scripts/build.sh default test_faults_heap test_faults_driver test_limits
export PAWL_SOAK=1 VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES"
cd build/tests/"$1"
shift

if [ -x test_limits ]; then PAWL_BACKEND=vulkan exec timeout 1800 ./test_limits "$@"; fi
for paths in forced off; do
    for program in test_faults_heap test_faults_driver; do
        PAWL_BACKEND=vulkan PAWL_FAST_PATHS=$paths VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
            timeout 1800 ./$program "$@"
    done
done
for backend in webgpu sdl; do PAWL_BACKEND=$backend timeout 1800 ./test_faults_heap "$@"; done

#!/bin/sh
# test-drivers.sh [least|limits|subset|debian|swiftshader...] runs the Vulkan back end's share of the suite on other
# devices: the least that Vulkan 1.3 allows, the same limits with lavapipe's features, a portability driver with a
# small subset, the lavapipe of this system's Debian or Ubuntu, and the SwiftShader of its Chromium.
set -eu
cd "$(dirname "$0")/.."
. scripts/debian.sh
programs="api/test_api_copies api/test_api_devices api/test_api_drawing api/test_api_draws api/test_api_frames
          api/test_api_shaders bounds/test_bounds kit/test_kit limits/test_limits"
# shellcheck disable=SC2046,SC2086 # several targets
scripts/build.sh default pawl_test_least pawl_test_subset $(basename -a $programs)
cd build/tests

run_on() {
    export PAWL_BACKEND=vulkan VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES" VK_ADD_LAYER_PATH="$VK_ADD_LAYER_PATH:$PWD/support"
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_PAWL_least
    case $1 in
    least) ;;
    limits) export PAWL_LEAST_KEEPS_FEATURES=1 PAWL_FAST_PATHS=forced ;;
    subset)
        export PAWL_SUBSET_COMPARES=1 PAWL_FAST_PATHS=forced VK_DRIVER_FILES="$PWD/loading/portability_driver.json"
        VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_PAWL_subset
        ;;
    debian) VK_DRIVER_FILES=$(fetch_lavapipe "$PWD/debian") VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ;;
    swiftshader) VK_DRIVER_FILES=/usr/lib/chromium/vk_swiftshader_icd.json VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ;;
    *) echo "There is no device $1: name least, limits, subset, debian or swiftshader." >&2 && exit 2 ;;
    esac
    for program in $programs; do
        echo "$1: $program"
        timeout 300 "$program" >drivers.log 2>&1 || { cat drivers.log && exit 1; }
    done
}

if [ $# -eq 0 ]; then set -- least limits subset debian swiftshader; fi
for device; do (run_on "$device"); done

#!/bin/sh
# test-drivers.sh [least|limits|debian...] runs the Vulkan back end's share of the suite on weaker devices: the least that
# Vulkan 1.3 allows, the same limits with lavapipe's features, and the lavapipe of this system's Debian or Ubuntu.
set -eu
cd "$(dirname "$0")/.."
programs="api/test_api_copies api/test_api_devices api/test_api_draws api/test_api_frames api/test_api_shaders
          bounds/test_bounds kit/test_kit limits/test_limits"
# shellcheck disable=SC2046,SC2086 # several targets
scripts/build.sh default pawl_test_least $(basename -a $programs)
cd build/tests

# The package is only unpacked, since other programs would see it if it were installed. Its libraries must be there.
debian_driver() {
    if [ ! -f debian/driver.json ]; then
        rm -rf debian && mkdir debian
        (cd debian && apt-get download -qq mesa-vulkan-drivers && dpkg -x ./*.deb .) >&2
        library=$(find "$PWD/debian" -name libvulkan_lvp.so)
        printf '{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "%s"}}\n' "$library" \
            >debian/driver.json
    fi
    echo "$PWD/debian/driver.json"
}

run_on() {
    export PAWL_BACKEND=vulkan VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES" VK_ADD_LAYER_PATH="$VK_ADD_LAYER_PATH:$PWD/support"
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_PAWL_least
    case $1 in
    least) ;;
    limits) export PAWL_LEAST_KEEPS_FEATURES=1 PAWL_FAST_PATHS=forced ;;
    debian) VK_DRIVER_FILES=$(debian_driver) VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation ;;
    *) echo "There is no device $1: name least, limits or debian." >&2 && exit 2 ;;
    esac
    for program in $programs; do
        echo "$1: $program"
        timeout 300 "$program" >drivers.log 2>&1 || { cat drivers.log && exit 1; }
    done
}

if [ $# -eq 0 ]; then set -- least limits debian; fi
for device; do (run_on "$device"); done

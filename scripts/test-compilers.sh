#!/bin/sh
# test-compilers.sh [GPU...] runs the tests and examples on Mesa's drivers for GPUs that are not there, under the
# validation layer. Their shaders are compiled, their images laid out and their commands recorded, but nothing runs, so
# only pawl's errors, the layer's messages and crashes count. It needs mmdebstrap.
set -eu
cd "$(dirname "$0")/.."
. scripts/debian.sh
tests="api/test_api_copies api/test_api_draws api/test_api_shaders blocks/test_blocks bounds/test_bounds
       kit/test_kit"
windowed="compositor cube demo live particles picking streaming"
# shellcheck disable=SC2046,SC2086 # several targets
scripts/build.sh default pawl_test_noop $(basename -a $tests) $windowed compute export triangle
cd build/tests
sid="$PWD/sid"
libraries="$sid/root/usr/lib/x86_64-linux-gnu"

# Debian unstable's Mesa with all that it needs, its C library too.
extract_debian "$sid/root" sid mesa-vulkan-drivers,mesa-drm-shim

# A program's run path comes before all other folders, and its copies of these libraries do not suit the drivers.
needed="$libraries/libdrm.so.2:$libraries/libdrm_amdgpu.so.1:$libraries/libstdc++.so.6"
run() {
    echo "$gpu, $PAWL_FAST_PATHS: $1"
    status=0
    timeout 600 "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" \
        --preload "$libraries/lib${shim}_noop_drm_shim.so:$needed:$PWD/support/libpawl_test_noop.so" \
        "$@" >compilers.log 2>&1 || status=$?
    if grep -E -m 5 -A 4 "Validation (Error|Warning)|Unexpected error|Up to |with exception|^pawl" compilers.log ||
        ! grep -q 'Inserted device layer "VK_LAYER_KHRONOS_validation"' compilers.log ||
        [ "$status" -gt "$tolerated" ]; then
        tail -n 5 compilers.log
        failed=1
    fi
}

run_on() {
    gpu=$1
    case $gpu in
    polaris10 | vega10 | navi21 | navi31 | gfx1201) shim=amdgpu driver=radeon && export AMDGPU_GPU_ID="$gpu" ;;
    a630 | a740) shim=freedreno driver=freedreno && export FD_GPU_ID="${gpu#a}" ;;
    m1) shim=asahi driver=asahi ;;
    turing) shim=nouveau driver=nouveau && export NOUVEAU_CHIPSET=162 ;;
    *) echo "There is no GPU $gpu: see $0." >&2 && exit 2 ;;
    esac
    export VK_DRIVER_FILES="$sid/root/usr/share/vulkan/icd.d/${driver}_icd.json"
    for mode in auto forced; do
        export PAWL_FAST_PATHS=$mode
        tolerated=1 # a test that judges its pixels in a way of its own still fails
        for program in $tests; do run "$program"; done
        tolerated=0
        for example in $windowed; do run "../examples/$example" --frames 3 --png compilers.png; done
        run ../examples/compute
        run ../examples/export --frames 2 exported
        run ../examples/triangle
    done
}

export PAWL_BACKEND=vulkan PAWL_TEST_BLIND=1 VK_ADD_LAYER_PATH="$VK_ADD_LAYER_PATH:$PWD/support"
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_PAWL_noop VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true
export MESA_SHADER_CACHE_DIR="$sid/cache" VK_LOADER_DEBUG=layer
unset VK_ADD_DRIVER_FILES DISPLAY WAYLAND_DISPLAY
if [ $# -eq 0 ]; then set -- polaris10 vega10 navi21 navi31 gfx1201 a630 a740 m1 turing; fi
failed=0
for name; do run_on "$name"; done
exit $failed

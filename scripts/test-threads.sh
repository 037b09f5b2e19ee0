#!/bin/sh
# Runs what uses threads under ThreadSanitizer, without the validation layer, which has races of its own.
set -eu
cd "$(dirname "$0")/.."
scripts/build.sh threads stress stress_null test_api_shared test_threads test_vulkan_paths
export TSAN_OPTIONS="halt_on_error=1 suppressions='$PWD/tests/limits/races.supp'"
export VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES"
cd build-threads/tests
timeout 600 limits/test_threads
timeout 600 api/test_api_shared
PAWL_BACKEND=vulkan timeout 600 vulkan/test_vulkan_paths '*heavy*'
stress/stress_null --threads 4 --seconds 20
stress/stress --threads 4 --seconds 15 --no-validation
PAWL_FAST_PATHS=forced stress/stress --threads 2 --seconds 10 --no-validation
PAWL_FAST_PATHS=forced stress/stress --seconds 10 --no-validation

#!/bin/sh
# Runs eight devices on eight threads under ThreadSanitizer, without the validation layer, which has races of its own.
set -eu
cd "$(dirname "$0")/.."
scripts/build.sh threads test_threads
export TSAN_OPTIONS="suppressions='$PWD/tests/limits/races.supp'"
VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES" exec timeout 600 build-threads/tests/limits/test_threads

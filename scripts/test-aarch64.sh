#!/bin/sh
# test-aarch64.sh [CTEST ARGUMENT...] builds the library and the tests for 64-bit Arm, and runs them under qemu.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh
require aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
require qemu-aarch64 qemu-user

scripts/build.sh default pawl-shader
root=$PWD/build-aarch64/root
extract_debian "$root" bookworm mesa-vulkan-drivers,spirv-tools arm64
link_headers "$root/usr/include"
# Compiling shaders for lavapipe is slow here, and these tests have the most. qemu 7.2 aborts when the child of a fork
# starts a thread, as one does in api_process. In api_draws, the LLVM 15 of Debian 12's lavapipe links a shader to an
# address that is not mapped.
cross_test aarch64 --exclude-regex 'vulkan-|api_(copies|draws|drawing|crowds|dispatch_crowd|out_of_memory|process)' "$@"

#!/bin/sh
# test-mingw.sh [CTEST ARGUMENT...] builds the library, the tools and the tests for Windows with mingw-w64, and runs them
# under Wine, on lavapipe and an X server of their own.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh
require x86_64-w64-mingw32-g++ g++-mingw-w64-x86-64-posix
require wine "wine, with wine64"
require winegcc "wine64-tools, with libwine-dev"
require xvfb-run "xvfb, with xauth"

if [ -z "${PAWL_IN_XVFB:-}" ]; then
    PAWL_IN_XVFB=1 exec xvfb-run --auto-servernum --server-args="-screen 0 640x480x24 -nocursor -noreset" \
        sh scripts/test-mingw.sh "$@"
fi

root=$PWD/build-mingw/root/usr
link_headers "$root/include" spirv-tools shaderc

# Makes tests/cross/bridge.c a DLL with the calls that the source names, and gives it the names of the real libraries.
build_bridge() (
    calls=$(grep -rohE '\b(spv[A-Z]|shaderc_)\w+\(' src tools | tr -d '(' | sort -u)
    source=$PWD/tests/cross/bridge.c
    mkdir -p "$root/bin" "$root/lib" && cd "$root/bin"
    echo "$calls" | sed '/_callbacks$/d; s/.*/CALL(&)/' >calls.def
    echo "$calls" | sed 's/.*/@ cdecl &() bridge_&/' >bridge.spec
    PATH=/usr/bin:/bin winegcc -shared -I. -o bridge.dll.so "$source" bridge.spec \
        -L"$CONDA_PREFIX/lib" -Wl,-rpath,"$CONDA_PREFIX/lib" -lshaderc -lSPIRV-Tools-opt -lSPIRV-Tools
    mv bridge.dll.so bridge.dll
    printf 'LIBRARY bridge.dll\nEXPORTS\n%s\n' "$calls" >exports.def
    if cmp -s exports.def ../lib/exports.def; then return; fi
    x86_64-w64-mingw32-dlltool --input-def exports.def --output-lib ../lib/libbridge.a
    for name in SPIRV-Tools SPIRV-Tools-opt shaderc; do ln -sf libbridge.a "../lib/lib$name.dll.a"; done
    mv exports.def ../lib
)
build_bridge

export WINEPREFIX="$PWD/build-mingw/wine" WINEDEBUG=-all,err+module LC_ALL=C.UTF-8
export WINEPATH="$root/bin;$PWD/build-mingw/src;$PWD/build-mingw/src/glsl"
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=" # no installers, menus or dialogue on a crash
export VK_DRIVER_FILES="$VK_ADD_DRIVER_FILES"
unset WAYLAND_DISPLAY

# Wine's services would hold on to the output of the first program that starts them.
mkdir -p "$WINEPREFIX"
trap 'wineserver --kill' EXIT
{ wineserver --persistent && wineboot; } >build-mingw/wine.log 2>&1
cross_test mingw --exclude-regex 'vulkan-(off|shared)' "$@"

#!/bin/sh
# Checks that the C of the library and its tools, and their flags, are what MSVC takes. Microsoft's compiler and headers
# cannot be had on Linux, so clang-cl poses as the one, and Wine's headers as the other. Nothing is linked or run.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/cross.sh
require winegcc "wine64-tools, with libwine-dev"

# The native build makes the headers of the library's own shaders.
scripts/build.sh default pawl-info
shaders=$(for folder in "$PWD"/build/src/*/*_shaders "$PWD"/build/tools/*/*_shaders; do printf ' /I%s' "$folder"; done)

root=$PWD/build-msvc/root/usr
link_headers "$root/include" spirv-tools shaderc SDL3 webgpu.h wgpu.h
mkdir -p "$root/bin" "$root/lib"
for name in SPIRV-Tools SPIRV-Tools-opt shaderc; do touch "$root/lib/$name.lib"; done

# Without clang's own macros, CMake and src/util/compiler.h take it for cl.exe of Visual Studio 17.9. Its
# headers for AVX would take most of the time.
cat >"$root/bin/cl" <<END
#!/bin/sh
exec clang-22 --driver-mode=cl --target=x86_64-pc-windows-msvc -fms-compatibility-version=19.39 -U__clang__ \\
    -Wno-unused-command-line-argument -imsvc /usr/include/wine/wine/msvcrt -imsvc /usr/include/wine/wine/windows \\
    -D__X86INTRIN_H -D__IMMINTRIN_H /FIemmintrin.h /FIprfchwintrin.h -DSDL_DISABLE_ANALYZE_MACROS $shaders "\$@"
END
chmod +x "$root/bin/cl"

unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
cmake --preset msvc --log-level=WARNING
python scripts/msvc.py build-msvc/compile_commands.json
echo "clang-cl finds nothing that MSVC lacks."

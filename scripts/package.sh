#!/bin/sh
# package.sh [CMAKE_OPTION...] makes build-package/pawl-VERSION-linux-MACHINE.tar.gz, whose libraries and tools need only
# the C library.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. scripts/debian.sh
build=$PWD/build-package
debian=$build/debian
static=$build/static

# conda-forge has the shader libraries only as shared ones. The other packages are here for their licences.
shader_packages=spirv-tools,glslang-dev,libshaderc-dev
linked_packages=$shader_packages,spirv-headers,libvulkan-dev,libvulkan-memory-allocator-dev,libxxhash0,libstdc++6
extract_debian "$debian" trixie "base-files,$linked_packages"

if [ ! -d "$static" ]; then
    mkdir -p "$static.partial/include"
    cp -r "$debian/usr/include/spirv-tools" "$debian/usr/include/shaderc" "$static.partial/include"
    # glibc 2.38 renamed these, to read "0b" too. By their plain names, they are in every glibc.
    renames=$(for name in strtol strtoll strtoul strtoull; do echo "--redefine-sym=__isoc23_$name=$name"; done)
    for library in SPIRV-Tools SPIRV-Tools-opt glslang shaderc_combined; do
        # shellcheck disable=SC2086 # several options
        objcopy $renames "$debian"/usr/lib/*/"lib$library.a" "$static.partial/lib$library.a"
    done
    mv "$static.partial" "$static"
fi

# gcc's own specs leave out the environment's folder of libraries, which conda-forge's write into all that they link.
link_flags="-specs=builtin.specs -Wl,--disable-new-dtags -static-libstdc++ -static-libgcc -Wl,--gc-sections"
cmake -B "$build/cmake" -G Ninja --log-level=WARNING -DBUILD_TESTING=OFF -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_SHARED_LINKER_FLAGS="$link_flags" -DCMAKE_EXE_LINKER_FLAGS="$link_flags" -DPAWL_CXX_RUNTIME="-l:libstdc++.a;m" \
    -DPAWL_SPIRV_TOOLS_INCLUDE_DIR="$static/include" -DPAWL_SPIRV_TOOLS_LIBRARY="$static/libSPIRV-Tools.a" \
    -DPAWL_SPIRV_OPT_INCLUDE_DIR="$static/include" -DPAWL_SPIRV_OPT_LIBRARY="$static/libSPIRV-Tools-opt.a" \
    -DPAWL_SHADERC_INCLUDE_DIR="$static/include" \
    -DPAWL_SHADERC_LIBRARY="$static/libshaderc_combined.a;$static/libglslang.a" "$@"
cmake --build "$build/cmake" --parallel "$jobs"

name=pawl-$(sed -n 's/^Version: //p' "$build/cmake/pawl.pc")-linux-$(uname -m)
rm -rf "$build"/pawl-*
cmake --install "$build/cmake" --strip --prefix "$build/$name" >/dev/null
licences=$build/$name/share/doc/pawl/licenses
mkdir "$licences"
for package in $(echo "$linked_packages" | tr , ' '); do cp "$debian/usr/share/doc/$package/copyright" "$licences/$package"; done
for text in Apache-2.0 GPL-3; do cp "$debian/usr/share/common-licenses/$text" "$licences"; done

tar -czf "$build/$name.tar.gz" --sort=name --owner=0 --group=0 -C "$build" "$name"
echo "$build/$name.tar.gz"

#!/bin/sh
# tools.sh PAWL-SHADER PAWL-INFO runs the tools under Wine, with paths that no local code page can spell.
set -eu
shader=$1 info=$2
folder="größe 日本 тест"
rm -rf "$folder" && mkdir -p "$folder/ヘッダ"
printf '#version 450\n#include "ü.glsl"\nvoid main() {}\n' >"$folder/影.comp"
echo 'layout(local_size_x = 7) in;' >"$folder/ヘッダ/ü.glsl"

wine "$shader" "$folder\\影.comp" -I "$folder/ヘッダ" --name shade -o "$folder/新/影.h" --depfile "$folder/影.d"
grep 'pawl_shader_desc shade' "$folder/新/影.h"
grep 'ヘッダ/ü.glsl' "$folder/影.d"

# A source is known under any of its names.
wine "$shader" "$folder/影.comp" -I "$folder/ヘッダ" -o "$folder\\新\\..\\影.COMP" 2>&1 | grep "one of the shader's sources"

# The tool runs another program, here itself, by such a path.
cp "$shader" "$folder/翻訳.exe"
wine "$shader" "$folder/影.comp" -I "$folder/ヘッダ" --wgsl --naga "$folder/翻訳.exe" -o - 2>&1 | grep 'pawl-shader --help lists'

wine "$info" | grep llvmpipe

#!/bin/sh
# fuzz.sh core|spirv [LIBFUZZER ARGUMENT...] builds a fuzzer and runs it, for a minute unless -max_total_time says
# otherwise. Its corpus, and any input that fails, stay in build-fuzz/.
set -eu
cd "$(dirname "$0")/.."
case ${1:-} in
core) longest=2400 ;;
spirv) longest=8192 ;;
*) echo "Name a fuzzer, as in: ./run fuzz core, or ./run fuzz spirv" >&2 && exit 2 ;;
esac
name=$1
shift
corpus=build-fuzz/corpus-$name
scripts/build.sh fuzz "fuzz_$name"
mkdir -p "$corpus"
if [ "$name" = spirv ] && [ -z "$(ls "$corpus")" ]; then
    for part in harden limits merge reflect; do
        scripts/build.sh default "test_spirv_$part"
        PAWL_SEED_FOLDER=$corpus "build/tests/spirv/test_spirv_$part" >/dev/null 2>&1
    done
    # Some need options or fail on purpose, and are left out.
    scripts/build.sh default pawl-shader
    find src tests examples -name '*.vert' -o -name '*.frag' -o -name '*.comp' | while IFS= read -r shader; do
        for level in -O0 -O; do
            build/tools/shader/pawl-shader "$shader" -Iinclude --strip $level \
                -o "$corpus/$(echo "$shader" | tr / -)$level.spv" 2>/dev/null || true
        done
    done
fi
# ASan keeps the stack of every allocation for good, and those of SPIRV-Tools would fill libFuzzer's 2 GiB within twenty
# minutes. For whole stacks, give the failing input to the fuzzer's program itself.
if [ "$name" = spirv ]; then export ASAN_OPTIONS="malloc_context_size=2:${ASAN_OPTIONS:-}"; fi
exec "build-fuzz/tests/fuzz/fuzz_$name" -max_total_time=60 -max_len="$longest" -len_control=0 -timeout=20 \
    -artifact_prefix=build-fuzz/ -print_final_stats=1 "$@" "$corpus"

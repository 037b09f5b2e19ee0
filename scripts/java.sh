#!/bin/sh
# java.sh build|test [NAME]|lint|format|bench works on the Java binding, whose jar is build-java/pawl-VERSION.jar.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
binding=bindings/java
out=$PWD/build-java

"$PIXI_EXE" --quiet install --manifest-path pixi.toml --environment java
tools=$PWD/.pixi/envs/java
export JAVA_HOME="$tools/lib/jvm"
PATH=$JAVA_HOME/bin:$PATH

# The tools run briefly, and so are quicker without the optimising compiler.
brief=-XX:TieredStopAtLevel=1
compile() { javac "-J$brief" -Xlint:all -Werror "$@"; }
# Vulkan's loader and layers are not in the JDK's environment.
with_vulkan() { LD_LIBRARY_PATH=$CONDA_PREFIX/lib "$@"; }
sources() { find "$@" -name '*.java'; }
format() {
    sources "$binding" bench/bindings/java |
        xargs java $brief -jar "$tools/libexec/google-java-format/google-java-format.jar" --aosp "$@"
}
ktlint() {
    java $brief --sun-misc-unsafe-memory-access=allow -jar "$tools/libexec/ktlint/ktlint-cli-all.jar" \
        --log-level=error "$@" "$binding/tests"
}

compile_binding() {
    rm -rf "$out/generated" "$out/classes"
    PYTHONPATH=$binding python -B -m javagen bindings/pawl.json "$binding/src" "$out/generated"
    # shellcheck disable=SC2046 # several files
    compile -g -parameters -d "$out/classes" "$@" $(sources "$binding/src" build-java/generated)
}

# build sets $package to the folder of the native libraries, and $jar.
build() {
    archives=$(scripts/package.sh)
    package=$(printf '%s\n' "$archives" | tail -n 1)
    package=${package%.tar.gz}
    version=$(sed -n 's/^Version: //p' "$package/lib/pkgconfig/pawl.pc")
    jar=$out/pawl-$version.jar
    compile_binding --module-version "$version"

    native=$out/classes/META-INF/native/linux-$(uname -m | sed s/x86_64/amd64/)
    mkdir -p "$native"
    cp "$package/lib/libpawl.so" "$package/lib/libpawl_glsl.so" "$native"
    cp -r "$package/share/doc/pawl/." "$out/classes/META-INF"
    jar --create --file "$jar" -C "$out/classes" .
    jar --create --file "$out/pawl-$version-sources.jar" -C "$binding/src" . -C "$out/generated" pawl
}

case ${1:-} in
build)
    build
    echo "$jar"
    ;;
test)
    build
    folder=$(mktemp -d -t 'pawl java.XXXXXX')
    trap 'rm -rf "$folder"' EXIT
    cp -r "$binding/tests" "$binding/examples" "$package/lib" "$folder"
    cp "$jar" "$folder/pawl.jar"
    cd "$folder"
    with_vulkan env KOTLIN_HOME="$tools/libexec/kotlin" sh tests/run.sh "${2:-}"
    ;;
lint)
    format --dry-run --set-exit-if-changed
    ktlint
    java $brief -jar "$tools/libexec/checkstyle/checkstyle.jar" -c "$binding/checkstyle.xml" \
        --exclude-regexp module-info "$binding" bench/bindings/java
    compile_binding
    # shellcheck disable=SC2046 # several files
    compile -d "$out/lint" --class-path "$out/classes" $(sources "$binding/tests" "$binding/examples" bench/bindings/java)
    ;;
format)
    format --replace
    ktlint --format
    ;;
bench)
    build
    configure default
    cmake --build "$build" --target bench_bindings --parallel "$jobs" >/dev/null
    compile -d "$out/bench" --class-path "$jar" bench/bindings/java/Bench.java
    LD_PRELOAD=$package/lib/libpawl.so "$build/bench/bench_bindings" >"$out/bench/c.txt"
    with_vulkan java --enable-native-access=ALL-UNNAMED --class-path "$jar:$out/bench" Bench bench/bindings/shaders \
        >"$out/bench/java.txt"
    awk -f bench/bindings/java/compare.awk "$out/bench/c.txt" "$out/bench/java.txt"
    ;;
*)
    echo "Usage: java.sh build|test [NAME]|lint|format|bench" >&2
    exit 2
    ;;
esac

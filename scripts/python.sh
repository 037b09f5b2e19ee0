#!/bin/sh
# python.sh build|test|lint|bench works on the Python binding. The wheel goes into build-python/. Further arguments of
# `test` go to pytest.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
binding=$root/bindings/python
stage=$root/build-python/stage
tools=$root/.pixi/envs/python
python=$tools/bin/python
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1

generate() {
    rm -rf "$stage"
    mkdir -p "$stage"
    cp -r "$binding/pyproject.toml" "$binding/setup.py" "$binding/arguments.h" "$binding/src" include "$stage"
    "$python" "$binding/generator/main.py" bindings/pawl.json "$stage"
}

build() {
    archive=$(scripts/package.sh) || { echo "$archive" && exit 1; }
    package=$(echo "$archive" | sed -n '$s/\.tar\.gz$//p')
    generate
    libraries=$stage/src/pawl/lib
    mkdir "$libraries"
    cp "$package/lib/libpawl.so.0" "$package/lib/libpawl_glsl.so.0" "$libraries"
    cp -r "$package"/share/doc/pawl/* "$stage"
    glibc=$(objdump -T "$libraries"/* | grep -o 'GLIBC_2\.[0-9]*' | cut -d . -f 2 | sort -n | tail -n 1)
    rm -f build-python/*.whl
    # Python's own flags, and conda-forge's specs, would write the environment's folders into the extension.
    CFLAGS="-O2 -Wall -Wextra -Wconversion -Werror" LDFLAGS=-s LDSHARED="cc -shared -specs=builtin.specs" \
        "$python" -m pip wheel --quiet --no-index --no-deps --no-build-isolation --wheel-dir build-python \
        --config-settings "--build-option=--plat-name=manylinux_2_${glibc}_$(uname -m)" "$stage"
    echo "$root"/build-python/*.whl
}

# Installs the wheel as a user would, outside the checkout, and goes there. The other packages are the environment's.
install() {
    build >&2
    folder=$(mktemp -d -t 'pawl python.XXXXXX')
    trap 'rm -rf "$folder"' EXIT
    cd "$folder"
    "$python" -m venv --system-site-packages --without-pip venv
    python=$folder/venv/bin/python
    "$python" -m pip install --quiet --no-index "$root"/build-python/*.whl
    # The system may have no Vulkan loader, and only this one finds the environment's layers.
    export LD_PRELOAD="$CONDA_PREFIX/lib/libvulkan.so.1"
}

task=${1:-}
case $task in build | test | lint | bench) shift ;; *) echo "usage: python.sh build|test|lint|bench" >&2 && exit 2 ;; esac
"$PIXI_EXE" --quiet install --manifest-path pixi.toml --environment python

case $task in
build) build ;;
test)
    install
    cp -r "$binding/tests" "$binding/examples" .
    VK_DRIVER_FILES=$VK_ADD_DRIVER_FILES VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
        VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true VK_KHRONOS_VALIDATION_REPORT_FLAGS=error,warn \
        "$python" -m pytest -q -W error -o faulthandler_timeout=180 -o faulthandler_exit_on_timeout=true tests "$@"
    ;;
lint)
    generate
    "$python" -m mypy --no-error-summary --cache-dir build-python/mypy "$stage/src/pawl" "$binding/generator" \
        "$binding/examples" bench/bindings/python
    clang-tidy --quiet --header-filter=arguments.h "$stage/_commands.c" -- -Iinclude "--sysroot=$(cc -print-sysroot)" \
        -isystem "$(echo "$tools"/include/python3*)"
    ;;
bench)
    scripts/build.sh default bench_bindings >&2
    install
    # wgpu-py finds its library only from the environment's own interpreter.
    PYTHONPATH=$(echo "$folder"/venv/lib/python*/site-packages) "$tools/bin/python" \
        "$root/bench/bindings/python/compare.py" "$root/build/bench/bench_bindings"
    ;;
esac

# shellcheck shell=sh disable=SC2154
# The browser build's tools, for scripts that have sourced common.sh.
. scripts/debian.sh

# use_web_tools puts Emscripten and Node.js first on PATH, with the npm packages installed.
use_web_tools() {
    "$PIXI_EXE" --quiet install --manifest-path pixi.toml --environment emscripten --environment binaryen
    tools=$PWD/.pixi/envs
    PATH=$tools/emscripten/bin:$PATH
    EMSCRIPTEN=$(echo "$tools"/emscripten/lib/emscripten-*)
    export EMSCRIPTEN EM_BINARYEN_ROOT="$tools/binaryen"
    if [ ! -f node_modules/.package-lock.json ] || [ -n "$(find package.json -newer node_modules/.package-lock.json)" ]; then
        npm install --loglevel=error >&2
        touch node_modules/.package-lock.json
    fi
}

# configure_web builds the pawl-shader of this machine, and then does as `configure web`. The tests are part of
# the build once their libraries' sources have been fetched.
configure_web() {
    scripts/build.sh default pawl-shader
    use_web_tools
    # The rest of that folder is not for wasm.
    mkdir -p build-web/include
    ln -sfn "$CONDA_PREFIX/include/spirv" build-web/include/spirv
    ln -sf "$CONDA_PREFIX/include/xxhash.h" "$CONDA_PREFIX/include/webgpu.h" build-web/include/
    unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
    if [ -d build-web/sources ]; then tests=ON; else tests=OFF; fi
    if ! grep -qs "^BUILD_TESTING:BOOL=$tests" build-web/CMakeCache.txt; then
        cmake --preset web --log-level=WARNING -DBUILD_TESTING=$tests
    fi
    configure web
}

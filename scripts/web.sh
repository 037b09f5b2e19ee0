# shellcheck shell=sh disable=SC2154
# The browser build's tools, for scripts that have sourced common.sh.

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

# fetch_sources FOLDER PACKAGE... unpacks source packages of the system's Debian or Ubuntu release. It needs no root.
fetch_sources() {
    folder=$1
    shift
    [ ! -d "$folder" ] || return 0
    work=$folder.partial
    rm -rf "$work"
    mkdir -p "$work/apt/lists/partial"
    # shellcheck disable=SC1091
    release=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' |
        grep -E "/(debian|ubuntu)/ $release (main|universe)\$" | sort -u >"$work/apt/sources.list"
    cat >"$work/apt/apt.conf" <<END
Dir::Etc::SourceList "$work/apt/sources.list"; Dir::Etc::SourceParts "-";
Dir::State::Lists "$work/apt/lists"; Dir::Cache "$work/apt"; APT::Sandbox::User "$(id -un)";
END
    apt-get -qq -c "$work/apt/apt.conf" update
    (cd "$work/apt" && apt-get -qq -c apt.conf source --download-only "$@")
    for package in "$@"; do
        mkdir "$work/$package"
        tar -x --strip-components=1 -C "$work/$package" -f "$work/apt/$package"_*.orig.tar.?z
    done
    rm -rf "$work/apt"
    mv "$work" "$folder"
}

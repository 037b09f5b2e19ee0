# shellcheck shell=sh
# Unpacks packages of Debian or Ubuntu into folders. It installs nothing, and needs no root.

# fetch_sources FOLDER PACKAGE... gives each source package a folder in FOLDER.
fetch_sources() {
    folder=$1
    shift
    [ ! -d "$folder" ] || return 0
    work=$folder.partial
    rm -rf "$work"
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    # shellcheck disable=SC1091
    release=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
    apt-get indextargets --no-release-info --format "deb-src \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" |
        grep -E "/(debian|ubuntu)/ $release (main|universe)\$" | sort -u >"$work/apt/sources.list"
    cat >"$work/apt/apt.conf" <<END
Dir::Etc::SourceList "$work/apt/sources.list"; Dir::Etc::SourceParts "-"; Dir::State::Status "/dev/null";
Dir::State::Lists "$work/apt/lists"; Dir::Cache "$work/apt"; APT::Sandbox::User "$(id -un)"; Debug::NoLocking "true";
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

# fetch_lavapipe FOLDER prints the path of a manifest for the release's lavapipe, whose libraries must be installed. Other
# programs would see the driver if it were installed too.
fetch_lavapipe() {
    if [ ! -f "$1/driver.json" ]; then
        rm -rf "$1" && mkdir -p "$1"
        (cd "$1" && apt-get download -qq mesa-vulkan-drivers && dpkg -x ./*.deb .) >&2
        printf '{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "%s"}}\n' \
            "$(find "$1" -name libvulkan_lvp.so)" >"$1/driver.json"
    fi
    echo "$1/driver.json"
}

# extract_debian FOLDER RELEASE PACKAGE,... [ARCHITECTURE] makes FOLDER a root with the packages and all that they need.
extract_debian() {
    [ ! -d "$1" ] || return 0
    if ! command -v mmdebstrap >/dev/null; then
        echo "This needs mmdebstrap (on Debian and Ubuntu, the packages mmdebstrap and debian-archive-keyring)." >&2
        exit 1
    fi
    rm -rf "$1.partial"
    mkdir -p "$1.partial"
    mmdebstrap --quiet --mode=chrootless --variant=extract --include="$3" ${4:+"--architectures=$4"} "$2" "$1.partial"
    mv "$1.partial" "$1"
}

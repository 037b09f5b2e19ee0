# shellcheck shell=sh
# Unpacks packages of Debian or Ubuntu into folders. It installs nothing, and needs no root.

# private_apt TYPE [ARCHITECTURE] makes $work, beside $folder, and in it an apt that has the lists of that type alone.
private_apt() {
    work=$folder.partial
    rm -rf "$work"
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
    # shellcheck disable=SC1091
    release=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
    apt-get indextargets --no-release-info --format "$1 \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" |
        grep -E "/(debian|ubuntu)/ $release (main|universe)\$" | sort -u >"$work/apt/sources.list"
    cat >"$work/apt/apt.conf" <<END
Dir::Etc::SourceList "$work/apt/sources.list"; Dir::Etc::SourceParts "-"; Dir::State::Status "/dev/null";
Dir::State::Lists "$work/apt/lists"; Dir::Cache "$work/apt"; APT::Sandbox::User "$(id -un)"; Debug::NoLocking "true";
${2:+APT::Architecture \"$2\"; APT::Architectures \"$2\";}
END
    apt-get -qq -c "$work/apt/apt.conf" update
}

# fetch_sources FOLDER PACKAGE... gives each source package a folder in FOLDER.
fetch_sources() {
    folder=$1
    shift
    [ ! -d "$folder" ] || return 0
    private_apt deb-src
    (cd "$work/apt" && apt-get -qq -c apt.conf source --download-only "$@")
    for package in "$@"; do
        mkdir "$work/$package"
        tar -x --strip-components=1 -C "$work/$package" -f "$work/apt/$package"_*.orig.tar.?z
    done
    rm -rf "$work/apt"
    mv "$work" "$folder"
}

# fetch_root FOLDER ARCHITECTURE PACKAGE... makes FOLDER a root that has the packages and all that they need.
fetch_root() {
    folder=$1
    [ ! -d "$folder" ] || return 0
    private_apt deb "$2"
    shift 2
    apt-get -qq -c "$work/apt/apt.conf" install --download-only --no-install-recommends "$@" >/dev/null
    for package in "$work"/apt/archives/*.deb; do dpkg -x "$package" "$work"; done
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

# extract_debian FOLDER RELEASE PACKAGE,... is as fetch_root, for a release of Debian that need not be the system's.
extract_debian() {
    [ ! -d "$1" ] || return 0
    if ! command -v mmdebstrap >/dev/null; then
        echo "This needs mmdebstrap (on Debian and Ubuntu, the packages mmdebstrap and debian-archive-keyring)." >&2
        exit 1
    fi
    rm -rf "$1.partial"
    mkdir -p "$1.partial"
    mmdebstrap --quiet --mode=chrootless --variant=extract --include="$3" "$2" "$1.partial"
    mv "$1.partial" "$1"
}

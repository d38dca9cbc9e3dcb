# shellcheck shell=bash
# Sourced by the other scripts: installs missing packages and builds. It reads nothing from standard
# input, writes only to standard error, and leaves the working directory alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

# require NEED=PACKAGE...: a NEED is a command, or lib:NAME for a library that pkg-config knows.
# PACKAGE is the Debian package that provides it.
require() {
    local entry need missing=() as_root=()
    for entry; do
        need=${entry%=*}
        case $need in
        lib:*) pkg-config --exists "${need#lib:}" 2>/dev/null ;;
        *) command -v "$need" >/dev/null ;;
        esac || missing+=("${entry#*=}")
    done
    ((${#missing[@]})) || return 0

    command -v apt-get >/dev/null ||
        die "install what Debian calls ${missing[*]}, then run this again"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
        die "could not install; as root, run: apt-get install ${missing[*]}"
}

program_needs=(cc=gcc make=make cmake=cmake pkg-config=pkg-config lib:ncursesw=libncurses-dev
    lib:libedit=libedit-dev lib:sqlite3=libsqlite3-dev lib:libxxhash=libxxhash-dev
    lib:jansson=libjansson-dev)
test_needs=("${program_needs[@]}" lib:cmocka=libcmocka-dev lib:vterm=libvterm-dev)
# shellcheck disable=SC2034 # for the scripts that source this one
lint_needs=(clang-format=clang-format clang-tidy=clang-tidy shellcheck=shellcheck flake8=flake8
    mypy=mypy)

# Prints the folder for the build called $1: under build/, or in the user's cache when the checkout
# belongs to someone else.
build_folder() {
    local checkout folder
    checkout=$(cksum <<<"$root")
    for folder in "$root/build/$1" \
        "${XDG_CACHE_HOME:-${HOME:-}/.cache}/permscope/build-${checkout%% *}/$1" \
        "${TMPDIR:-/tmp}/permscope-$EUID-${checkout%% *}-$1"; do
        if mkdir -p "$folder" 2>/dev/null && [[ -O $folder && -w $folder ]]; then
            echo "$folder"
            return
        fi
    done
    die "found no folder to build in"
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1
    shift
    "$@" </dev/null >"$log" 2>&1 || {
        cat "$log" >&2
        die "failed: $*"
    }
}

# configure FOLDER [CMAKE_OPTION...]. PERMSCOPE_WERROR=ON in the environment makes warnings errors.
configure() {
    local folder=$1
    shift
    # CMake refuses a cache that was copied or moved along with the checkout.
    grep -qsFx "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" ||
        rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    quietly "$folder/configure.log" cmake -S "$root" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF \
        "-DPERMSCOPE_WERROR=${PERMSCOPE_WERROR:-OFF}" "$@"
}

# build FOLDER [CMAKE_OPTION...]
build() {
    [[ -x $1/permscope ]] || echo "Building in $1" >&2
    configure "$@"
    MAKEFLAGS=--keep-going quietly "$1/build.log" cmake --build "$1" --parallel "$jobs"
}

# Builds the optimised program and prints its path.
build_program() {
    local folder
    require "${program_needs[@]}"
    folder=$(build_folder release) || exit
    build "$folder"
    echo "$folder/permscope"
}

require_for_tests() {
    require "${test_needs[@]}" "$@"
}

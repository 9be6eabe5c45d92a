# shellcheck shell=bash
# Sourced by each script in .ci/checks. It moves to the repository's root, puts the debug build of `retainlint` and
# the installed tools on PATH, and makes a folder `$scratch` that is removed at the end.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
tools=$CARGO_TARGET_DIR/ci-tools
PATH=$CARGO_TARGET_DIR/debug:$tools/venv/bin:$tools/npm/node_modules/.bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# exits CODE COMMAND...
exits() {
    local wanted=$1 status=0
    shift
    "$@" || status=$?
    ((status == wanted)) || fail "$* exited with $status, not $wanted"
}

need_pip() {
    [[ -d $tools/venv ]] || python3 -m venv "$tools/venv"
    "$tools/venv/bin/pip" install --quiet --disable-pip-version-check "$@"
    # The shell remembers the python3 that made the environment.
    hash -r
}

need_npm() {
    npm install --silent --no-audit --no-fund --prefix "$tools/npm" "$@"
}

# need_conda PROGRAM [PACKAGE...]
need_conda() {
    local program=$1 prefix=$tools/conda/$1
    (($# == 1)) || shift
    [[ -x $prefix/bin/$program ]] || micromamba create --quiet --yes --prefix "$prefix" -c conda-forge "$@"
    PATH=$prefix/bin:$PATH
}

# need_apt PROGRAM [PACKAGE...]
need_apt() {
    command -v "$1" >/dev/null && return
    (($# == 1)) || shift
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# Makes FOLDER a git repository that can commit.
new_repository() {
    git init --quiet "$1"
    git -C "$1" config user.name retainlint
    git -C "$1" config user.email retainlint@localhost
}

# Writes a class with one block cycle, Cart.h and Cart.m, into FOLDER.
write_cycle() {
    mkdir -p "$1"
    cp tests/it/cart/Cart.[hm] "$1"
}

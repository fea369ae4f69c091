# shellcheck shell=bash
# Sourced by the other scripts. Leaves them at the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
top=$PWD
build_jobs=${TOR_BUILD_JOBS:-$(nproc)}

# Installs whichever of these Debian packages are missing.
need_packages() {
  local missing=() package sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. Needed: $*" >&2
    return
  fi
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  # Scripts that run side by side take turns, as apt would refuse the second.
  mkdir -p "$top/build"
  flock "$top/build/apt.lock" "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive sh -c \
    'apt-get update -qq && apt-get install -y -qq --no-install-recommends "$@"' - "${missing[@]}" >&2
}

# need_conda_program PROGRAM PACKAGE: for the two tools that Debian lacks. Fails if the program is
# not on PATH and micromamba cannot fetch it.
need_conda_program() {
  export PATH=$PATH:$PWD/build/tools/$2/bin
  command -v "$1" >/dev/null && return
  command -v micromamba >/dev/null &&
    micromamba create -y -q -p "$PWD/build/tools/$2" --override-channels -c conda-forge "$2" >&2
}

# What the program is linked with. ci/licences gives the terms of each.
libraries=(lib{ssl,spdlog,fmt,cli11,simdjson,cmark-gfm,cmark-gfm-extensions,deflate,lz4,zstd,icu}-dev
  lib{sqlite3,utfcpp,utf8proc,yaml,csv,tomlplusplus}-dev zlib1g-dev)

need_build_packages() {
  need_packages g++ cmake ninja-build pkgconf "${libraries[@]}" lib{gtest,gmock,rapidcheck,benchmark}-dev
}

# Every time, because a build by itself does not notice a changed preset.
configure() {
  need_build_packages
  cmake --preset "$1" --log-level=WARNING >/dev/null
}

# build PRESET [TARGET...]
build() {
  configure "$1"
  ninja -C "build/$1" -j "$build_jobs" "${@:2}" >&2
}

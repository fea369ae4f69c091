# shellcheck shell=bash
# Sourced by the other scripts. Leaves them at the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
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
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda_program PROGRAM PACKAGE: for the two tools that Debian lacks. Fails if the program is
# not on PATH and micromamba cannot fetch it.
need_conda_program() {
  export PATH=$PATH:$PWD/build/tools/$2/bin
  command -v "$1" >/dev/null && return
  command -v micromamba >/dev/null &&
    micromamba create -y -q -p "$PWD/build/tools/$2" -c conda-forge "$2" >&2
}

need_build_packages() {
  need_packages g++ cmake ninja-build pkgconf libssl-dev libspdlog-dev libfmt-dev libcli11-dev \
    libsimdjson-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libdeflate-dev zlib1g-dev liblz4-dev \
    libzstd-dev libicu-dev libsqlite3-dev libutfcpp-dev libutf8proc-dev libgtest-dev libgmock-dev \
    librapidcheck-dev libbenchmark-dev libyaml-dev libcsv-dev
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

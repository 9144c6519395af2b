# shellcheck shell=bash
# System packages. Source this file.

BUILD_PACKAGES=(build-essential autoconf automake libtool pkg-config curl ca-certificates
  libhwloc-dev libopenmpi-dev openmpi-bin libfxt-dev
  libjansson-dev libcsv-dev libzip-dev libexpat1-dev zlib1g-dev libopenblas-dev liblapacke-dev)

fail() {
  echo "starsolve: $*" >&2
  exit 1
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local missing=() name as_root=()
  for name in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "ask an administrator to run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Where there is no apt, names what is missing instead.
require_build_packages() {
  if command -v apt-get >/dev/null; then
    install_packages "${BUILD_PACKAGES[@]}"
    return
  fi
  local missing=() name
  for name in cc make autoconf automake libtoolize pkg-config curl flock; do
    command -v "$name" >/dev/null || missing+=("$name")
  done
  for name in hwloc jansson libzip expat zlib openblas; do
    pkg-config --exists "$name" 2>/dev/null || missing+=("$name (with headers)")
  done
  echo '#include <csv.h>' | cc -E - >/dev/null 2>&1 || missing+=("libcsv (with headers)")
  ((${#missing[@]} == 0)) ||
    fail "install these, then run this again:$(printf '\n  %s' "${missing[@]}")
Optional: an MPI for cluster runs, FxT for traces, the CUDA toolkit for GPUs."
}

require_test_packages() {
  command -v python3 >/dev/null && return
  command -v apt-get >/dev/null || fail "the tests need python3"
  install_packages python3
}

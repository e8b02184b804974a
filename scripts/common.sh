# shellcheck shell=bash
# Shared by the scripts. Everything here prints to standard error, which keeps `run --json` clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  cmake ninja-build g++ pkg-config libsystemc-dev libboost-dev libboost-test-dev libboost-filesystem-dev
  libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev libcsv-dev libicu-dev graphviz
  libexpat1-dev libunicorn-dev libjs-chart.js libfec-dev libboost-iostreams-dev libprotozero-dev
  gcc-arm-none-eabi libstdc++-arm-none-eabi-dev libnewlib-dev libnewlib-arm-none-eabi
)

# install_missing PACKAGE...
install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure PRESET
configure() {
  install_missing "${build_packages[@]}"
  [[ -f $root/build/$1/build.ninja ]] || cmake -S "$root" --preset "$1" >&2
}

# build PRESET [TARGET]
build() {
  configure "$1"
  cmake --build "$root/build/$1" --parallel "$(nproc)" --target "${2:-all}" -- --quiet >&2
}

# shellcheck shell=bash
# common.sh: the set-up that the scripts share. All that it prints goes to standard error, and it
# reads no input, because both of those streams may belong to the program.

source_directory=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${LIKENESS_PRESET:-local}
# The default is the preset's binaryDir in CMakePresets.json.
build_directory=$source_directory/build-$preset
build_directory=${LIKENESS_BUILD:-${build_directory%-local}}

if ! command -v cmake >/dev/null; then
  echo 'likeness needs CMake 4.4 and GCC 16. See "Requirements" in README.md.' >&2
  exit 1
fi

run_as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "sudo is not installed. Run this as root, then try again: $*" >&2
    return 1
  fi
}

# Waits for another apt, such as a new machine's unattended upgrade, rather than fail.
run_apt_get() {
  run_as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@" </dev/null >&2
}

# Prints the packages that the given purposes need on this release.
list_packages() {
  local release purpose package required_release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  while read -r purpose package required_release; do
    if [[ " $* " == *" $purpose "* && ${required_release:-$release} == "$release" ]]; then echo "$package"; fi
  done <"$source_directory/scripts/packages"
}

# Installs the missing packages of the given purposes. Without apt, that is left to the user.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local installed package missing=()
  installed=$(dpkg-query --show --showformat='${Package}=${db:Status-Status} ')
  for package in $(list_packages "$@"); do
    [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  # An unreachable third-party source must not be fatal; the install reports a required one.
  run_apt_get update -qq || true
  run_apt_get install -y -qq --no-install-recommends "${missing[@]}"
}

# Configures the preset with the given options, unless the presets, the options and nvcc's version
# are unchanged. A CUDA Toolkit that is installed later is therefore detected.
configure_build() {
  local stamp=$build_directory/configured-with expected_stamp
  expected_stamp="$preset $* $(cksum <"$source_directory/CMakePresets.json")"
  expected_stamp+=" $(PATH=$PATH:/usr/local/cuda/bin "${CUDACXX:-nvcc}" --version 2>/dev/null || true)"
  if [[ -f $build_directory/CMakeCache.txt && -f $stamp && $(<"$stamp") == "$expected_stamp" ]]; then
    return
  fi
  rm -f "$stamp"
  cmake --preset "$preset" -S "$source_directory" -B "$build_directory" "$@" </dev/null >&2
  echo "$expected_stamp" >"$stamp"
}

# Builds the given targets, and prints nothing if they were up to date.
build_targets() {
  cmake --build "$build_directory" --target "$@" </dev/null |
    sed -u '/Re-checking globbed directories/d; /^ninja: no work to do/d' >&2
}

# Builds the installed targets. The tests need more packages, so they are disabled by default. Once
# enabled they stay enabled, or Ninja would drop their objects from its log and rebuild them.
build_program() {
  install_packages build "$preset"
  local enable_tests=OFF
  if grep -qs LIKENESS_TESTS=ON "$build_directory/configured-with"; then enable_tests=ON; fi
  configure_build -DLIKENESS_TESTS=$enable_tests
  build_targets likeness likeness_manual
}

# fetch_samples DIRECTORY NAME...: extracts public-domain images from Debian's scikit-image package.
# Installing that package would install all of scientific Python.
fetch_samples() (
  if ! command -v apt-get >/dev/null; then
    echo "The sample images need apt. Pass an image: scripts/run IMAGE" >&2
    return 2
  fi
  output_directory=$(realpath "$1")
  shift
  temporary_directory=$(mktemp -d)
  trap 'rm -rf "$temporary_directory"' EXIT
  cd "$temporary_directory" || return
  download_package() { apt-get download -qq -o APT::Sandbox::User="$(id -un)" python3-skimage >&2; }
  download_package 2>/dev/null || { run_apt_get update -qq && download_package; }
  dpkg-deb --extract ./*.deb .
  cd usr/lib/python3/dist-packages/skimage/data && mv "$@" "$output_directory"
)

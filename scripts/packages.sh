# The system's packages, for ./dev to source. The lists are Debian 12's, and there they are installed as they stand.
# Any other system with apt gets those that it offers.
# shellcheck shell=bash

# By the command that first needs them.
header_packages=(
  libelf-dev libzstd-dev zlib1g-dev libmsgpack-cxx-dev libhsa-runtime-dev libgtest-dev libgmock-dev
  spirv-headers libze-dev opencl-c-headers libxxhash-dev libcli11-dev nlohmann-json3-dev libmd-dev
)
build_packages=(g++ cmake ninja-build pkgconf "${header_packages[@]}" libhsakmt-dev clang-19 lld-19)
demo_packages=(clang-tools-19 llvm-19 ocl-icd-libopencl1)
test_packages=(
  clang-15 clang-tools-15 lld-15 llvm-15
  hipcc libamdhip64-dev rocm-device-libs librocrand-dev librandom123-dev
  spirv-tools intel-opencl-icd pocl-opencl-icd libxml2-utils dwz patchelf jq
  mold binutils-mingw-w64-x86-64 dpkg-dev file git
)
newest_clang_packages=(clang-22 clang-tools-22 lld-22 llvm-22)
windows_packages=(
  cmake ninja-build g++-mingw-w64-x86-64-posix libz-mingw-w64-dev llvm-19
  libmsgpack-cxx-dev spirv-headers libze-dev libxxhash-dev googletest
)
full_test_packages=(librocsparse-dev wine wine64)

# shellcheck source=/dev/null
is_debian_12() { (source /etc/os-release && [[ $ID == debian && ${VERSION_ID:-} == 12 ]]) 2>/dev/null; }
has_apt() { command -v apt-get >/dev/null; }
is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# ask_apt PACKAGE...: notes the version of each that apt offers. All go in one call, which can take seconds.
declare -A offered
ask_apt() {
  # A new container has no package lists.
  # shellcheck disable=SC2016 # the field is apt's
  [[ $(apt-get indextargets --format '$(FILENAME)') ]] || as_root apt-get update -qq >&2
  local name version
  while read -r name version; do offered[$name]=$version; done < <(
    LC_ALL=C apt-cache -o APT::Cmd::Pattern-Only=true policy "$@" |
      awk -F '[: ]' '/^[^ ]/ { name = $1 } /^  Candidate: [0-9]/ { print name, substr($0, length("  Candidate: ") + 1) }'
  )
}

# offers PACKAGE [RELEASE], once apt has been asked.
offers() { [[ ${offered[$1]:-} && ${offered[$1]} == "${2:-}"* ]]; }

# What takes the place of one of Debian 12's packages on another system, which may be nothing.
name_here() {
  case $1 in
    rocm-device-libs) if offers "$1-17"; then echo "$1-17"; else echo "$1"; fi ;;
    # Tests compare with the answers of HIP 5.2 itself, and clang 15 cannot read a later ROCm's device libraries.
    hipcc | libamdhip64-dev | librocrand-dev | librocsparse* | *-15) ! offers hipcc 5.2 || echo "$1" ;;
    *) echo "$1" ;;
  esac
}

# Prints those of the packages that this system offers and lacks, by its own names for them.
choose_offered() {
  local package name absent=()
  ask_apt "$@" hipcc rocm-device-libs-17
  for package; do
    name=$(name_here "$package")
    if [[ ! $name ]] || is_installed "$name"; then continue; fi
    if offers "$name"; then echo "$name"; else absent+=("$name"); fi
  done
  ((${#absent[@]} == 0)) ||
    echo "apt does not offer ${absent[*]}. Going on: CMake names what the build lacks, and tests skip." >&2
}

install_packages() {
  if ! has_apt; then
    [[ -f $root/build/build.ninja ]] || echo "There is no apt here. Install what Debian calls: $*" >&2
    return 0
  fi
  local missing=() package
  for package; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]})) && ! is_debian_12; then mapfile -t missing < <(choose_offered "${missing[@]}"); fi
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
  rm -f "$root/build/build.ninja" # so that CMake looks again for what it had not found
}

# Debian 12 has LLVM 22 only in its security suite, which a bare installation does not list. Which sources a machine
# trusts is for its owner to say.
offers_newest_clang() {
  ! has_apt || apt-cache show clang-22 &>/dev/null && return
  local cause=
  ! is_debian_12 || cause=": the suite bookworm-security is not among its sources"
  echo "apt does not offer LLVM 22$cause. $1" >&2
  return 1
}

install_test_packages() {
  install_packages "${build_packages[@]}" "${demo_packages[@]}" "${test_packages[@]}" "$@"
  if offers_newest_clang "Tests that need clang 22 will skip."; then install_packages "${newest_clang_packages[@]}"; fi
}

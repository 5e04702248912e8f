# The CPU engine and the SPIR-V translator for clang 19, for ./dev to source. Whether they are the system's or
# conda-forge's, tests find them at the same places in .toolchain/.
# shellcheck shell=bash

# The builds are pinned because later ones may need a newer libstdc++ than the programs that load them.
engine_packages=(pocl-cpu=7.1=hb02930b_2 llvm-spirv-19=19.1.13)
engine_vendors=$toolchain/pocl/etc/OpenCL/vendors

has_engine() { [[ -x $toolchain/bin/llvm-spirv-19 ]]; }

# Of the releases that Debian has packaged, only PoCL 6.0 is right: see docs/internals/cpu-driver.md.
offers_engine() {
  has_apt && ! is_debian_12 || return 1
  ask_apt pocl-opencl-icd llvm-spirv-19
  offers pocl-opencl-icd 6.0 && offers llvm-spirv-19
}

# Only the translator goes on PATH: the other programs of conda's environment would shadow the system's.
link_translator() {
  mkdir -p "$toolchain/bin"
  ln -sf "$1" "$toolchain/bin/"
}

install_engine() {
  if offers_engine; then
    install_packages pocl-opencl-icd llvm-spirv-19 ocl-icd-libopencl1
    mkdir -p "$engine_vendors"
    ln -sf /etc/OpenCL/vendors/pocl.icd "$engine_vendors/"
    link_translator /usr/bin/llvm-spirv-19
  elif install_from_conda pocl "${engine_packages[@]}"; then
    link_translator ../pocl/bin/llvm-spirv-19
  elif ! is_debian_12; then
    echo "Nothing will run on the CPU: that takes PoCL from conda-forge, which ./dev fetches with micromamba, mamba or conda." >&2
  fi
}

use_engine() {
  has_engine || install_engine
  PATH=$root/build/bin:$PATH
  has_engine || return 0
  PATH=$PATH:$toolchain/bin
  export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-$engine_vendors}
}

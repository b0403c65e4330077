# shellcheck shell=bash
# Configures and builds a preset. All output goes to standard error, which keeps --json clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

# CUDA 12.0 to 12.3 refuse a GCC newer than 12, and Ubuntu 24.04 comes with GCC 13.
install_cuda_host_compiler() {
  local nvcc
  nvcc=$(PATH=$PATH:/usr/local/cuda/bin:/opt/cuda/bin command -v nvcc) || return 0
  if "$nvcc" --version | grep -q 'release 12\.[0-3],'; then install_packages g++-12; fi
}

# build PRESET [CMAKE_OPTION...]
build() {
  local preset=$1
  shift
  install_cuda_host_compiler
  (cd "$root" && cmake --preset "$preset" --log-level=NOTICE "$@" &&
    cmake --build --preset "$preset" --parallel "$(nproc)") >&2
}

# shellcheck shell=bash
# Builds StarPU once into a cache outside the checkout. Source this file after packages.sh.

STARPU_VERSION=1.4.7
STARPU_DEBIAN_SHA256=3e310ee8742307fec981ca0d83f14a974507f47f5ba589041c9aaf6d0b93b250
STARPU_UPSTREAM_SHA256=1eb3df551089153fe6e0b172ad95118434b4a81ea9eaa5a2c38725d0db53b13e

cuda_dir() {
  local nvcc
  nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) || return 0
  dirname "$(dirname "$(readlink -f "$nvcc")")"
}

# Debian's source package comes from the mirror that apt uses; other systems take StarPU's own release.
download_starpu() {
  local target=$1 mirror=
  if command -v apt-get >/dev/null; then
    # shellcheck disable=SC2016  # apt expands the field
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
  fi
  if [[ -n $mirror ]] && /usr/lib/apt/apt-helper -o APT::Sandbox::User=root download-file \
    "${mirror}pool/main/s/starpu/starpu_$STARPU_VERSION+dfsg.orig.tar.gz" "$target" "SHA256:$STARPU_DEBIAN_SHA256"; then
    return
  fi
  curl -fsSL -o "$target" "https://files.inria.fr/starpu/starpu-$STARPU_VERSION/starpu-$STARPU_VERSION.tar.gz" ||
    fail "cannot download StarPU $STARPU_VERSION; install any StarPU 1.4 and use ./configure instead"
  echo "$STARPU_UPSTREAM_SHA256  $target" | sha256sum --check --quiet
}

patch_starpu() {
  # CUDA 13 has no cudaDeviceProp.computeMode.
  sed -i 's/^\tif (props\[devid\]\.computeMode ==/\tint mode = 0;\n\tcudaDeviceGetAttribute(\&mode, cudaDevAttrComputeMode, devid);\n\tif (mode ==/' \
    src/drivers/cuda/driver_cuda.c
  # Loading cuBLAS adds 0.2 s to every start, for helpers that starsolve does not call.
  sed -i 's/^#ifdef STARPU_USE_CUDA$/#if 0/' src/drivers/cuda/starpu_cublas.c src/drivers/cuda/starpu_cublas_v2.c
  sed -i 's/ -lcudart -lcublas"$/ -lcudart"/' configure
  # Counting GPUs starts their driver, which a start on CPUs alone must not wait for.
  sed -i 's/^unsigned _starpu_get_cuda_device_count(void)$/&\n{\n\tunsigned _starpu_count_cuda(void);\n\treturn _starpu_get_machine_config()->conf.ncuda ? _starpu_count_cuda() : 0;\n}\n\nunsigned _starpu_count_cuda(void)/' \
    src/drivers/cuda/driver_cuda.c
  # Bus calibration: a restart with GPUs must measure again, and one full card must not abort it.
  sed -i -e 's/^\t_STARPU_DEBUG("Force bus sampling.*/&\n\twas_benchmarked = 0;/' \
    -e '/cures = cudaMalloc(/{n;s/STARPU_CUDA_REPORT_ERROR(cures);/{ cudaGetLastError(); return; }/}' \
    src/core/perfmodel/perfmodel_bus.c
}

build_starpu() {
  local prefix=$1 cuda=$2 source=$1.source
  local options=(--prefix="$prefix" --libdir="$prefix/lib" --disable-static --disable-opencl --disable-hip
    --disable-socl --disable-fortran --disable-starpufft --disable-starpupy --disable-openmp
    --disable-build-examples --disable-build-tests --disable-build-doc --disable-full-gdb-information
    --enable-blas-lib=none --disable-glpk --disable-papi --disable-valgrind
    --enable-maxcpus=256 --enable-maxnumanodes=4)
  command -v mpicc >/dev/null && options+=(--enable-mpi)
  pkg-config --exists fxt && options+=(--with-fxt)
  if [[ -n $cuda ]]; then
    options+=(--enable-cuda --with-cuda-dir="$cuda" --enable-maxcudadev=8 NVCCFLAGS=-std=c++17
      ac_cv_lib_cusparse_cusparseCreate=no ac_cv_lib_cusolver_cusolverDnCreate=no)
  else
    options+=(--disable-cuda)
  fi
  echo "Building StarPU $STARPU_VERSION in $prefix (a few minutes, once)"
  rm -rf "$source" && mkdir -p "$source"
  download_starpu "$source/starpu.tar.gz"
  tar -xf "$source/starpu.tar.gz" -C "$source" --strip-components=1
  (cd "$source" && patch_starpu && ./configure "${options[@]}" && make -j"$(nproc)" && make install) \
    >"$prefix.log" 2>&1 || fail "StarPU did not build: see $prefix.log"
  rm -rf "$source"
  touch "$prefix/complete"
}

# Makes the cached StarPU the one that pkg-config finds.
require_starpu() {
  local cache=${STARSOLVE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starsolve} cuda key prefix
  mkdir -p "$cache" 2>/dev/null && [[ -w $cache ]] || cache=${TMPDIR:-/tmp}/starsolve-cache-$EUID
  mkdir -p "$cache"
  [[ -O $cache ]] || fail "$cache belongs to another user; set STARSOLVE_CACHE to a folder of yours"
  cuda=$(cuda_dir)
  key=$({ declare -f patch_starpu build_starpu && echo "$cuda"; } | sha256sum)
  prefix=$cache/starpu-$STARPU_VERSION-${key:0:8}
  {
    flock 8
    [[ -e $prefix/complete ]] || build_starpu "$prefix" "$cuda"
  } 8>"$prefix.lock"
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  export STARSOLVE_PATCHED_STARPU=1
  export PATH=$prefix/bin:$PATH${cuda:+:$cuda/bin}
}

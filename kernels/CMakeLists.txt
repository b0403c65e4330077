# The blocked product, apart from the rest because libhcpa_blas needs nothing else.
hcpa_library(blocked
  SOURCES cpu/context.cc cpu/thread_pool.cc cpu/topology.cc cpu/isa/portable.cc
          cpu/blocked/loops.cc cpu/blocked/plan.cc cpu/blocked/product.cc cpu/blocked/shares.cc
          cpu/blocked/threads.cc
  LINK hcpa_common PkgConfig::hwloc)
hcpa_for_shared_library(hcpa_blocked)

hcpa_library(kernels
  SOURCES choice.cc device_spec.cc devices.cc table.cc traffic.cc tuning.cc
          cpu/cpu_device.cc cpu/naive.cc cpu/probe.cc cpu/reordered.cc cpu/unchained.cc
          pipeline/block_cache.cc pipeline/host_product.cc pipeline/memory_pool.cc
          pipeline/tile_pipeline.cc
          cuda/plan.cc vector/scalar.cc vector/simd.cc vector/table.cc
          vendor/blas.cc vendor/eigen.cc vendor/eigen_portable.cc vendor/nvml.cc
          vendor/shared_library.cc
  LINK hcpa_blocked ${CMAKE_DL_LIBS})
target_link_libraries(hcpa_kernels PRIVATE Eigen3::Eigen)

add_subdirectory(blas)

# A kernel is as wide as its source says: the compiler must not vectorise the scalar rungs or the
# scalar ceiling. -O3 would only add copies of each microkernel for strides of 1.
set(as_written -fno-tree-vectorize -fno-tree-slp-vectorize -ffp-contract=fast -falign-loops=32)
set(microkernels -O2 ${as_written})
set_source_files_properties(cpu/naive.cc cpu/reordered.cc cpu/unchained.cc vector/scalar.cc
  PROPERTIES COMPILE_OPTIONS "${as_written}")
set_source_files_properties(cpu/isa/portable.cc PROPERTIES COMPILE_OPTIONS "${microkernels}")

# Only these files get ISA flags, and they run only after the CPU has been asked.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(hcpa_blocked PRIVATE cpu/isa/avx2.cc cpu/isa/avx512.cc cpu/isa/x86.cc)
  target_sources(hcpa_kernels PRIVATE cpu/avx2.cc vendor/eigen_avx2.cc vendor/eigen_avx512.cc)
  set_source_files_properties(vendor/eigen_avx2.cc PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
  # GCC 12 warns falsely about its own AVX-512 headers there.
  set_source_files_properties(vendor/eigen_avx512.cc PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mfma;-w")
  set_source_files_properties(cpu/avx2.cc PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;${as_written}")
  set_source_files_properties(cpu/isa/avx2.cc PROPERTIES
    COMPILE_OPTIONS "-mavx2;-mfma;${microkernels}")
  set_source_files_properties(cpu/isa/avx512.cc PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512vl;-mavx512dq;-mfma;${microkernels}")
else()
  target_sources(hcpa_blocked PRIVATE cpu/isa/not_x86.cc)
endif()

if(HCPA_HAS_CUDA)
  target_sources(hcpa_kernels PRIVATE
    cuda/cards.cc cuda/context.cc cuda/copy_lane.cc cuda/gpu_device.cc cuda/runtime.cc cuda/slices.cc
    cuda/naive.cu cuda/coalesced.cu cuda/tiled.cu cuda/register.cu cuda/pipelined.cu
    cuda/tensor.cu cuda/code_version.cu cuda/digest.cu cuda/generate.cu cuda/occupancy.cc
    cuda/probe.cu cuda/tensor_probe.cu vector/maps.cu vector/reductions.cu vendor/cublas.cc)
  target_include_directories(hcpa_kernels SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
else()
  target_sources(hcpa_kernels PRIVATE cuda/no_cuda.cc)
endif()

#include <gtest/gtest.h>

#include <cstdlib>

#include "common/matrix/matrix.h"
#include "kernels/cpu/context.h"
#include "kernels/vendor/peers.h"
#include "kernels/vendor/shared_library.h"

namespace hcpa {
namespace {

TEST(OpenBlas, GetsEveryThreadThatIsAskedForAndLeavesTheEnvironmentAlone) {
  setenv("OPENBLAS_NUM_THREADS", "5", 1);
  const Kernel peer = blas_kernel("blas", "libopenblas.so.0", "");
  const Matrix a(8, 8);
  const Matrix c(8, 8);
  for (const int threads : {3, 1, 4}) {
    CpuContext cpu(threads, read_topology());
    peer.on_cpu({a.view(), a.view(), c.view()}, cpu);
    EXPECT_EQ(SharedLibrary("libopenblas.so.0").find<int()>("openblas_get_num_threads")(), threads);
  }
  EXPECT_STREQ(std::getenv("OPENBLAS_NUM_THREADS"), "5");
}

}  // namespace
}  // namespace hcpa

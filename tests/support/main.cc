#include <gmock/gmock.h>

#include <cstdlib>

#include "common/error.h"
#include "tests/support/seed.h"

int main(int argc, char** argv) try {
  testing::InitGoogleMock(&argc, argv);
  // RapidCheck takes its settings only from here. A later one wins, so the user's own still hold.
  const char* own = std::getenv("RC_PARAMS");
  setenv("RC_PARAMS", fmt::format("seed={} {}", hcpa::test_seed(), own ? own : "").c_str(), 1);
  // CMake reads the list of tests from the standard output.
  if (!GTEST_FLAG_GET(list_tests)) fmt::print("HCPA_SEED={}\n", hcpa::test_seed());
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

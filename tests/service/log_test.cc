#include "service/log.h"

#include <gmock/gmock.h>

namespace hcpa {
namespace {

TEST(Log, AnEntryIsOneLineWithNoEscapes) {
  testing::internal::CaptureStderr();
  log_warning("{} left", "a\x1b[2J\nb\u009b");
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::EndsWith("a?[2J b? left\n"));
}

}  // namespace
}  // namespace hcpa

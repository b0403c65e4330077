#include "service/address.h"

#include <gmock/gmock.h>

#include "tests/support/reference.h"

namespace hcpa {
namespace {

TEST(Addresses, OnlyLoopbackIsOpenWithoutInsecure) {
  for (const char* text : {"127.0.0.1:0", "localhost", "[::1]:7410"})
    EXPECT_NO_THROW(check_exposure(parse_address(text), false));
  for (const char* text : {"0.0.0.0:7410", "[::]:1", "desk", "127.0.0.1.example"}) {
    EXPECT_THAT(input_error_of([&] { check_exposure(parse_address(text), false); }),
                testing::HasSubstr("--insecure"));
  }
}

TEST(Addresses, MalformedOnesAreQuoted) {
  for (const std::string text : {"http://desk:1", "desk:port", "desk:70000", ":1"}) {
    EXPECT_THAT(input_error_of([&] { parse_address(text); }),
                testing::HasSubstr(text.substr(text.size() - 2)));
  }
}

}  // namespace
}  // namespace hcpa

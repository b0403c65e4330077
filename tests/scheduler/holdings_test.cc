#include "scheduler/holdings.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/seed.h"

namespace hcpa {
namespace {

constexpr int64_t side = 16;
constexpr int64_t band_bytes = 4 * side * 300;

Rect cell(int64_t row, int64_t column) { return {row * side, column * side, side, side}; }

// Of 20 bands of A and 20 of B. A quarter of a cache is for tiles.
Holdings with_room_for(double bands) {
  return {{{20 * side, 20 * side, 300}, side, side, 100},
          static_cast<int64_t>(bands * band_bytes * 4 / 3)};
}

TEST(Holdings, LoseTheBandThatWasUsedLeastRecently) {
  Holdings holdings = with_room_for(3);
  EXPECT_EQ(holdings.take(cell(0, 0)).bytes(), 2 * band_bytes);
  EXPECT_EQ(holdings.take(cell(0, 1)).bytes(), band_bytes);
  EXPECT_EQ(holdings.take(cell(0, 0)).bytes(), 0);
  EXPECT_EQ(holdings.take(cell(0, 2)).bytes(), band_bytes);
  EXPECT_EQ(holdings.lack(cell(0, 0)).bytes(), 0);
  EXPECT_EQ(holdings.lack(cell(0, 1)).b_bytes, band_bytes);
}

TEST(Holdings, KeepNeitherOfTwoBandsThatDoNotFitTogether) {
  Holdings holdings = with_room_for(1.5);
  holdings.take(cell(0, 0));
  EXPECT_EQ(holdings.lack(cell(0, 0)).bytes(), 2 * band_bytes);
}

TEST(Holdings, NeverClaimMoreThanTheCacheHolds) {
  std::mt19937 random(test_seed());
  Holdings holdings = with_room_for(25);
  for (int step = 0; step < 2000; ++step) {
    const int64_t row = random() % 20;
    const Rect tile = cell(row, random() % 20);
    const Holdings::Lack lacked = holdings.take(tile);
    if (step % 7 == 0) holdings.give_back(tile, lacked);
    double held = 40 * band_bytes;
    for (int64_t band = 0; band < 20; ++band) held -= holdings.lack(cell(band, band)).bytes();
    ASSERT_EQ(holdings.bytes(), held) << step;
    ASSERT_LE(held, 25 * band_bytes) << step;
  }
}

}  // namespace
}  // namespace hcpa

#include "common/matrix/generator.h"

#include <gtest/gtest.h>

namespace hcpa {
namespace {

TEST(Generator, ABlockEqualsThatPartOfTheWhole) {
  const Matrix whole = generate(RandomMatrix::a(7), 40, 50);
  const Matrix block(5, 9);
  generate(RandomMatrix::a(7), 11, 23, block.view());
  for (int64_t i = 0; i < 5; ++i) {
    for (int64_t j = 0; j < 9; ++j) EXPECT_EQ(block.view()(i, j), whole.view()(11 + i, 23 + j));
  }
}

TEST(Generator, ValuesAreUniformAndUnrelatedBetweenAAndB) {
  constexpr int64_t count = 300 * 300;
  const Matrix a = generate(RandomMatrix::a(1), 300, 300);
  const Matrix b = generate(RandomMatrix::b(1), 300, 300);
  double sum = 0;
  double squares = 0;
  double products = 0;
  for (int64_t i = 0; i < count; ++i) {
    const float value = a.view().data[i];
    ASSERT_TRUE(value >= -1 && value < 1);
    sum += value;
    squares += value * value;
    products += value * b.view().data[i];
  }
  EXPECT_NEAR(sum / count, 0, 0.01);
  EXPECT_NEAR(squares / count, 1.0 / 3, 0.01);
  EXPECT_NEAR(products / count, 0, 0.01);
}

}  // namespace
}  // namespace hcpa

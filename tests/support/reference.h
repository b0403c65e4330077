#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "common/matrix/matrix.h"

namespace hcpa {

// A plain FP32 product that shares no code with the kernels.
Matrix reference_product(ConstView a, ConstView b);

// Whether every element of `c` is within FP32 rounding of `start` + A·B, computed in FP64.
testing::AssertionResult is_product(ConstView a, ConstView b, ConstView c, float start = 0);

// What the InputError thrown by `action` says, or a note that there was none.
std::string input_error_of(const std::function<void()>& action);

}  // namespace hcpa

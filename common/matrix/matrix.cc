#include "common/matrix/matrix.h"

namespace hcpa {

void copy(ConstView from, View to) {
  for (int64_t i = 0; i < from.rows; ++i) std::copy_n(from.row(i), from.columns, to.row(i));
}

void fill(View view, float value) {
  for (int64_t i = 0; i < view.rows; ++i) std::fill_n(view.row(i), view.columns, value);
}

}  // namespace hcpa

#include "common/matrix/row_source.h"

namespace hcpa {

std::span<const float> RowSource::row(int64_t i, int64_t begin, int64_t end,
                                      std::vector<float>& scratch) const {
  if (!random_) return {view_.row(i) + begin, view_.row(i) + end};
  scratch.resize(end - begin);
  generate(*random_, i, begin, {scratch.data(), 1, end - begin, end - begin});
  return scratch;
}

}  // namespace hcpa

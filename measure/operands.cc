#include "measure/operands.h"

#include <fmt/format.h>

#include <mutex>

#include "common/error.h"
#include "common/matrix/fp64.h"
#include "common/parallel.h"
#include "common/units.h"

namespace hcpa {
namespace {

constexpr std::array value_names = {"uniform", "positive", "spread"};

void reshape(View view, Values values, uint64_t key) {
  for_ranges(view.rows, view.columns, [&](int64_t begin, int64_t end) {
    for (int64_t at = begin * view.columns; at < end * view.columns; ++at) {
      float& value = view.data[at];
      value = values == Values::positive
                  ? std::abs(value)
                  : std::ldexp(value, static_cast<int>(scramble(key ^ at) % 61) - 30);
    }
  });
}

}  // namespace

Values parse_values(const std::string& name) {
  for (size_t index = 0; index < value_names.size(); ++index) {
    if (name == value_names[index]) return static_cast<Values>(index);
  }
  throw InputError("unknown --values '{}'; choose {}", name, fmt::join(value_names, ", "));
}

std::string name_of(Values values) { return value_names.at(static_cast<size_t>(values)); }

RowSource Operands::Factor::rows() const {
  return on_host.rows() > 0 ? RowSource(on_host)
                            : RowSource(random, on_device.rows(), on_device.columns());
}

Operands::Operands(Device& device, const Shape& shape, Values values)
    : device_(device), shape_(shape), values_(values) {
  check_room(1);
  make(b_, shape.k, shape.n);
}

void Operands::check_room(int64_t rows) const {
  if (Shape{rows, shape_.n, shape_.k}.bytes() <= device_.info().memory_bytes) return;
  throw InputError("size {} needs {}, and device {} has {}; choose a smaller size",
                   format_shape(shape_), format_bytes(shape_.bytes()), device_.info().name,
                   format_bytes(device_.info().memory_bytes));
}

void Operands::make(Factor& factor, int64_t rows, int64_t columns) {
  factor.on_device = device_.allocate(rows, columns);
  if (values_ == Values::uniform)
    return device_.generate(factor.random, 0, 0, factor.on_device.view());
  factor.on_host = generate(factor.random, rows, columns);
  reshape(factor.on_host.view(), values_, factor.random.key);
  device_.upload(factor.on_host.view(), factor.on_device.view());
}

Gemm Operands::band(int64_t rows) {
  if (rows > c_.rows()) {
    check_room(rows);
    a_.on_device = c_ = {};
    make(a_, rows, shape_.k);
    c_ = device_.allocate(rows, shape_.n);
  }
  return {a_.on_device.view().band(0, rows), b_.on_device.view(), c_.view().band(0, rows)};
}

Verifier Operands::verifier() const {
  return {a_.rows(), b_.rows(),
          values_ == Values::uniform ? Tolerance::generated : Tolerance::any_data};
}

double Operands::relative_error(ConstView c) const {
  std::vector<int64_t> rows;
  for (int64_t i = 0; i < c.rows; i += ceil_div(c.rows, 2 * rows_per_pass)) rows.push_back(i);
  const auto a_rows = copy_rows(a_.rows(), rows);
  std::mutex mutex;
  double errors = 0;
  double squares = 0;
  for_ranges(c.columns, shape_.k * std::ssize(rows), [&](int64_t begin, int64_t end) {
    const ExactRows exact(a_rows, b_.rows(), begin, end);
    const std::scoped_lock lock(mutex);
    for (size_t r = 0; r < rows.size(); ++r) {
      for (int64_t j = begin; j < end; ++j) {
        errors += std::pow(c(rows[r], j) - exact.values[r][j - begin], 2);
        squares += std::pow(exact.values[r][j - begin], 2);
      }
    }
  });
  return squares > 0 ? std::sqrt(errors / squares) : 0;
}

}  // namespace hcpa

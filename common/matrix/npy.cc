#include "common/matrix/npy.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "common/error.h"
#include "common/matrix/npy_header.h"
#include "common/output_file.h"
#include "common/units.h"

namespace hcpa {
namespace {

struct Half {
  uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double magnitude = std::ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    if (exponent == 31) magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
  }
};

template <class Stored>
void widen(const char* bytes, std::span<double> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    Stored stored;
    std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
    values[i] = static_cast<double>(stored);
  }
}

struct ElementType {
  int64_t bytes;
  void (*widen)(const char*, std::span<double>);
};

template <class Stored>
constexpr ElementType stored_as{sizeof(Stored), widen<Stored>};

ElementType element_type(const std::string& type, const std::string& path) {
  const std::map<std::string, ElementType> types = {
      {"f2", stored_as<Half>},     {"f4", stored_as<float>},    {"f8", stored_as<double>},
      {"i1", stored_as<int8_t>},   {"i2", stored_as<int16_t>},  {"i4", stored_as<int32_t>},
      {"i8", stored_as<int64_t>},  {"u1", stored_as<uint8_t>},  {"u2", stored_as<uint16_t>},
      {"u4", stored_as<uint32_t>}, {"u8", stored_as<uint64_t>}, {"b1", stored_as<uint8_t>}};
  const std::string name = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  if (const auto found = types.find(name); found != types.end()) return found->second;
  if (name.starts_with('c')) throw InputError("{} holds complex numbers, not real ones", path);
  if (name.starts_with('O')) throw InputError("{} holds pickled objects, not numbers", path);
  throw InputError("{} holds elements of type '{}'; save it as float32", path, type);
}

enum class VectorIs { row, column };

class NpyReader {
 public:
  NpyReader(const std::string& path, VectorIs vector)
      : file_(File::open(path)),
        header_(read_npy_header(file_)),
        type_(element_type(header_.type, path)) {
    const std::vector<int64_t>& axes = header_.shape;
    if (axes.empty() || axes.size() > 2) {
      throw InputError("{} is a {}-D array; a matrix is 2-D", path, axes.size());
    }
    rows_ = is_vector() && vector == VectorIs::row ? 1 : axes.front();
    columns_ = is_vector() && vector == VectorIs::column ? 1 : axes.back();
    const int64_t held = (file_.size() - header_.data_offset) / type_.bytes;
    if (held < rows_ * columns_) {
      throw InputError("{} is cut short: it holds {} of its {}x{} elements", path, held, rows_,
                       columns_);
    }
  }

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  bool is_vector() const { return header_.shape.size() == 1; }
  bool rounded() const { return rounded_; }

  Matrix read() {
    Matrix matrix(rows_, columns_);
    if (header_.type.ends_with("f4") && !swapped() && !header_.fortran_order) {
      read_bytes({reinterpret_cast<char*>(matrix.view().data), size_t(rows_ * columns_ * 4)});
    } else {
      convert(matrix.view());
    }
    return matrix;
  }

 private:
  bool swapped() const {
    return header_.type.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  }

  void read_bytes(std::span<char> bytes) {
    if (file_.read(bytes) < bytes.size()) throw InputError("{} is cut short", file_.name());
  }

  float narrow(double value, int64_t i, int64_t j) {
    const auto narrowed = static_cast<float>(value);
    if (std::isinf(narrowed) && !std::isinf(value)) {
      throw InputError("{}: element [{}][{}] is {}, too large for float32; scale the matrix",
                       file_.name(), i, j, value);
    }
    rounded_ |= narrowed != value && !std::isnan(value);
    return narrowed;
  }

  void convert(View to) {
    const bool transposed = header_.fortran_order;
    std::vector<char> bytes;
    std::vector<double> values;
    // A piece is in the file's own order, so in Fortran order its rows are the matrix's columns.
    const auto convert_piece = [&](const Rect& piece) {
      bytes.resize(piece.count() * type_.bytes);
      values.resize(piece.count());
      read_bytes(bytes);
      for (size_t at = 0; swapped() && at < bytes.size(); at += type_.bytes) {
        std::reverse(&bytes[at], &bytes[at] + type_.bytes);
      }
      type_.widen(bytes.data(), values);
      const Rect place =
          transposed ? Rect{piece.column, piece.row, piece.columns, piece.rows} : piece;
      for (int64_t i = 0; i < place.rows; ++i) {
        for (int64_t j = 0; j < place.columns; ++j) {
          const double value = values[transposed ? j * place.rows + i : i * place.columns + j];
          to(place.row + i, place.column + j) = narrow(value, place.row + i, place.column + j);
        }
      }
    };
    for_each_piece(transposed ? columns_ : rows_, transposed ? rows_ : columns_, 256 * kib,
                   convert_piece);
  }

  File file_;
  NpyHeader header_;
  ElementType type_;
  int64_t rows_ = 0;
  int64_t columns_ = 0;
  bool rounded_ = false;
};

}  // namespace

Factors read_factors(const std::string& a_path, const std::string& b_path) {
  NpyReader a(a_path, VectorIs::row);
  NpyReader b(b_path, VectorIs::column);
  Factors factors{.shape = product_shape(a.rows(), a.columns(), b.rows(), b.columns())};
  check_fits_memory(factors.shape.bytes(), "the product " + format_shape(factors.shape));
  factors.a = a.read();
  factors.b = b.read();
  if (!a.is_vector()) factors.product_axes.push_back(a.rows());
  if (!b.is_vector()) factors.product_axes.push_back(b.columns());
  if (a.rounded() || b.rounded()) {
    const std::string files =
        a.rounded() && b.rounded() ? a_path + " and " + b_path : (a.rounded() ? a_path : b_path);
    factors.notes.push_back(fmt::format("The values of {} were rounded to float32.", files));
  }
  return factors;
}

Matrix read_matrix(const std::string& path, std::vector<std::string>& notes) {
  NpyReader reader(path, VectorIs::column);
  check_fits_memory(4.0 * reader.rows() * reader.columns(), path);
  Matrix matrix = reader.read();
  if (reader.is_vector())
    notes.push_back(fmt::format("{} has one axis, and was taken as a column.", path));
  if (reader.rounded())
    notes.push_back(fmt::format("The values of {} were rounded to float32.", path));
  return matrix;
}

void check_npy_output(const std::string& path) {
  if (!path.ends_with(".npy")) {
    throw InputError("cannot write {}: the product is saved as a .npy file, so name it so", path);
  }
  check_writable(path);
}

void write_npy(const std::string& path, const Matrix& matrix, const std::vector<int64_t>& axes) {
  const View view = matrix.view();
  write_whole_file(path, [&](File& file) {
    file.write(npy_header_bytes(axes));
    file.write({reinterpret_cast<const char*>(view.data), size_t(view.whole().bytes())});
  });
}

}  // namespace hcpa

#include "common/matrix/files/text_layout.h"

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/matrix/files/cell_kinds.h"
#include "common/matrix/files/content_lines.h"
#include "common/matrix/files/delimiter.h"
#include "common/text/cells.h"
#include "common/text/number.h"

namespace hcpa {
namespace {

constexpr size_t most_sampled_lines = 200;
constexpr size_t least_sampled_lines = 6;
constexpr size_t most_sampled_bytes = 256 << 10;
constexpr const char* two_numbers_or_one =
    "this may be two numbers, or one with a decimal comma; add --decimal point or --decimal comma";

struct Row {
  int64_t line = 0;
  std::string text;
};
using Cells = std::vector<std::string_view>;

bool are_named_by_r(const Cells& names) {
  return are_numbered(names, "V", 1) || are_numbered(names, "X", 1);
}

class Survey {
 public:
  Survey(File file, const TextOptions& options) : path_(file.name()), options_(options) {
    ContentLines lines(std::move(file));
    size_t bytes = 0;
    while (rows_.size() < (bytes < most_sampled_bytes ? most_sampled_lines : least_sampled_lines)) {
      const auto line = lines.next();
      if (!line) break;
      rows_.push_back({lines.reader.number(), std::string(*line)});
      bytes += line->size();
    }
    if (rows_.empty()) throw InputError("{} holds no numbers", path_);
    if (lines.octave.found())
      options_ = {.header = false, .row_labels = false, .decimal_mark = '.'};
  }

  TextLayout layout() {
    std::vector<std::string_view> lines(rows_.size());
    std::ranges::transform(rows_, lines.begin(), &Row::text);
    layout_.delimiter = choose_delimiter(lines, options_.decimal_mark);
    splitter_ = CellSplitter(layout_.delimiter);
    find_body();
    find_columns();
    check_the_lines_above();
    settle_numbered_header();
    settle_numbered_rows();
    choose_decimal_mark();
    layout_.first_line = rows_[body_].line;
    layout_.top_line = rows_[header_.value_or(body_)].line;
    return layout_;
  }

 private:
  const Cells& cells(size_t row) { return splitter_.split(rows_[row].text); }

  [[noreturn]] void fail(size_t row, const std::string& why) const {
    throw InputError("{}, line {}: {}", path_, rows_[row].line, why);
  }

  // Most of it is values, apart from a label.
  bool is_data(size_t row) {
    const Cells& all = cells(row);
    const auto first =
        std::find_if(all.begin(), all.end(), [](auto cell) { return !cell.empty(); });
    const auto values = std::count_if(first, all.end(), looks_like_a_value);
    const auto words =
        std::count_if(first, all.end(), [](auto cell) { return !cell.empty(); }) - values;
    return values > 0 && values >= words - (looks_like_a_value(*first) ? 0 : 1);
  }

  void find_body() {
    size_t last = rows_.size();
    while (last > 0 && !is_data(last - 1)) --last;
    if (last == 0)
      fail(rows_.size() - 1,
           "there are no numbers, only '" + rows_.back().text.substr(0, 40) + "'");
    const size_t width = cells(last - 1).size();
    // A title such as "Run 3" is not as wide as the matrix.
    const auto is_title = [&](size_t row) {
      return cells(row).size() != width && !looks_like_a_value(cells(row)[0]);
    };
    while (!is_data(body_) || is_title(body_)) ++body_;
    skip_short_header_of_numbers(width);
    layout_.cells = cells(body_).size();
  }

  // pandas' to_string gives the name of the labels a line of its own, under the header.
  bool names_the_labels(size_t row, size_t width) {
    return layout_.delimiter == ' ' && row > 0 && cells(row).size() == 1 && !is_data(row) &&
           cells(row - 1).size() + 1 == width && rows_[row - 1].text.starts_with(' ');
  }

  void skip_short_header_of_numbers(size_t width) {
    if (options_.header == false || cells(body_).size() + 1 != width) return;
    const size_t next = body_ + (names_the_labels(body_ + 1, width) ? 2 : 1);
    if (cells(next).size() != width) return;
    const std::string label(cells(next)[0]);
    const std::string& text = rows_[body_].text;
    const bool is_pandas = text.starts_with(' ') && are_numbered(cells(body_), "", 0);
    const bool is_r = text.starts_with('"') && has_only_its_label_quoted(next);
    if (options_.header || is_pandas || is_r) {
      body_ = next;
    } else if (label == "0" || label == "1" || !looks_like_a_value(label)) {
      fail(body_, "it has one cell fewer than the next row; if it is a header, add --header yes");
    }
  }

  bool has_only_its_label_quoted(size_t row) const {
    const std::string& text = rows_[row].text;
    return text.starts_with('"') && std::count(text.begin(), text.end(), '"') == 2;
  }

  // Whether the cell in this column passes the test in each of the body's rows from `first`.
  template <class Test>
  bool in_every_row(size_t column, Test test, size_t first) {
    for (size_t row = first; row < rows_.size(); ++row) {
      const Cells& all = cells(row);
      if (all.size() == layout_.cells && !test(all[column], row - first)) return false;
    }
    return true;
  }

  bool counts_rows(size_t first, size_t from) {
    return in_every_row(
        layout_.first_column, [&](auto cell, size_t index) { return is_count(cell, from + index); },
        first);
  }
  bool has_words_for_labels(size_t first) {
    const auto is_label = [](auto cell, size_t) {
      const bool is_date = std::count(cell.begin(), cell.end(), '-') == 2 &&
                           cell.find_first_of("eij") == std::string_view::npos;
      // Digits in groups, or with a sign of currency, are a number that cannot be read.
      const bool is_figure =
          cell.find_first_not_of("0123456789.,+- '$\u00a0\u202f\u2212") == std::string_view::npos;
      return is_date || (!is_figure && !looks_like_a_value(cell));
    };
    return in_every_row(layout_.first_column, is_label, first);
  }
  // R quotes the labels, though they be numbers, and nothing else.
  bool has_quoted_labels() {
    for (size_t row = body_; row < rows_.size(); ++row) {
      if (!has_only_its_label_quoted(row)) return false;
    }
    return in_every_row(
        0, [](auto cell, size_t) { return is_digits(cell); }, body_);
  }
  bool has_fractions_beside_first_column() {
    for (size_t column = layout_.first_column + 1; column < layout_.cells; ++column) {
      if (!in_every_row(
              column, [](auto cell, size_t) { return !has_fraction(cell); }, body_))
        return true;
    }
    return false;
  }
  bool has_a_header() { return body_ > 0 && cells(body_ - 1).size() == layout_.cells; }
  // Unlike a title that a spreadsheet has padded.
  bool has_column_names() {
    return has_a_header() && !cells(body_ - 1)[layout_.first_column + layout_.columns - 1].empty();
  }
  std::string_view corner() { return cells(body_ - 1)[layout_.first_column]; }

  void take_row_labels() {
    if (layout_.columns < 2) fail(body_, "there are labels, but no numbers beside them");
    layout_.row_labels = true;
    ++layout_.first_column;
    --layout_.columns;
  }

  // R and pandas' to_string leave the corner out, so their header is one cell short.
  std::optional<size_t> find_short_header() {
    if (body_ == 0 || layout_.first_column > 0 || layout_.columns < 2) return {};
    const size_t row = body_ - (names_the_labels(body_ - 1, layout_.cells) ? 2 : 1);
    return cells(row).size() + 1 == layout_.cells ? std::optional(row) : std::nullopt;
  }

  // A title can be one cell short by chance, so the header or the first column must show more.
  bool shows_row_labels(size_t header) {
    const Cells& names = cells(header);
    const bool by_r = are_named_by_r(names);
    const bool all_words = std::none_of(names.begin(), names.end(), looks_like_a_value);
    const bool all_values = std::all_of(names.begin(), names.end(), looks_like_a_value);
    const bool quoted = rows_[header].text.starts_with('"');
    const bool indented = layout_.delimiter == ' ' && rows_[header].text.starts_with(' ');
    if (quoted && has_only_its_label_quoted(body_)) return true;
    const bool fractions = has_fractions_beside_first_column();
    if ((by_r || quoted) && layout_.cells == 2 && layout_.delimiter == ',' && !fractions &&
        !options_.decimal_mark)
      fail(body_, two_numbers_or_one);
    if (by_r || all_values) return true;

    std::set<std::string> seen;
    const auto is_new_number = [&](auto cell, size_t) {
      return is_digits(cell) && seen.emplace(cell).second;
    };
    if (!in_every_row(0, is_new_number, body_)) return false;
    const bool counts = seen.size() > 1 && (counts_rows(body_, 0) || counts_rows(body_, 1));
    labels_are_a_guess_ = counts && (indented || (all_words && fractions));
    if (labels_are_a_guess_) return true;
    if (!counts && !(all_words && (layout_.cells > 2 || fractions || indented))) return false;
    fail(header,
         "this may be a title, or a header over rows that begin with a label; add --row-labels yes "
         "or --row-labels no");
  }

  void find_columns() {
    const auto is_unused = [&](size_t column) {
      return in_every_row(
                 column, [](auto cell, size_t) { return cell.empty(); }, body_) &&
             (!has_a_header() || cells(body_ - 1)[column].empty());
    };
    size_t end = layout_.cells;
    while (is_unused(layout_.first_column)) ++layout_.first_column;
    while (is_unused(end - 1)) --end;
    layout_.columns = end - layout_.first_column;
    if (layout_.columns < layout_.cells) layout_.skipped.emplace_back("empty columns at the side");

    // pandas writes ",0,1,2" above numbered or named rows.
    const bool labels_below =
        rows_.size() > body_ + 1 &&
        (counts_rows(body_ + 1, 0) || counts_rows(body_ + 1, 1) || has_words_for_labels(body_ + 1));
    const bool numbered = are_numbered(
        std::span(cells(body_)).subspan(layout_.first_column + 1, layout_.columns - 1), "", 0);
    const bool quoted_corner = rows_[body_].text.starts_with("\"\"");
    if (options_.header.value_or(labels_below || numbered ||
                                 (quoted_corner && layout_.columns > 1)) &&
        !has_column_names() && rows_.size() > body_ + 1 &&
        cells(body_)[layout_.first_column].empty())
      ++body_;
    const bool empty_corner = has_column_names() && corner().empty();
    const auto short_header = find_short_header();
    const bool words = has_words_for_labels(body_);
    const bool shown = !options_.row_labels && layout_.columns > 1 &&
                       (empty_corner || words || has_quoted_labels() ||
                        (short_header && shows_row_labels(*short_header)));
    if (short_header && are_named_by_r(cells(*short_header))) header_ = short_header;
    if (!options_.row_labels.value_or(shown)) return;
    take_row_labels();
    // Under a title, a row such as "id 0 1" may be the header itself.
    if (!words || options_.header == true) header_ = short_header;
  }

  // A row with a slip in it must not pass for a header.
  void check_the_lines_above() {
    if (body_ == 0 || options_.header == true || !has_a_header()) return;
    const Cells& all = cells(body_ - 1);
    const auto first = all.begin() + layout_.first_column;
    const auto values = std::count_if(first, first + layout_.columns, looks_like_a_value);
    const bool is_pandas = layout_.row_labels && all[layout_.first_column - 1].empty();
    const bool is_title = std::count(first, first + layout_.columns, "") > 0 && values == 0;
    if (is_pandas || is_title || (values == 0 && options_.header != false) ||
        layout_.delimiter == ' ')
      return;
    if (options_.header == false) {
      --body_;
      return;
    }
    fail(body_ - 1, "it has both words and numbers; if it is a header, add --header yes");
  }

  void settle_numbered_header() {
    if (has_column_names()) header_ = body_ - 1;
    if (header_ || options_.header == false) return;
    if (!options_.header) {
      if (body_ + 1 == rows_.size()) return;
      const Cells& first = cells(body_);
      bool numbered = true;
      for (size_t index = 0; index < layout_.columns; ++index)
        numbered &= is_count(first[layout_.first_column + index], index);
      const bool words_first = !layout_.row_labels &&
                               !looks_like_a_value(first[layout_.first_column]) &&
                               !first[layout_.first_column].empty();
      if (words_first)
        fail(body_, "it has both words and numbers; if it is a header, add --header yes");
      if (!numbered || (layout_.columns == 1 && !has_fraction(rows_[body_ + 1].text))) return;
      fail(body_,
           "this may be pandas' header of column numbers, or the first row; add --header yes or "
           "--header no");
    }
    header_ = body_;
    if (++body_ == rows_.size()) fail(body_ - 1, "there is a header, but no row under it");
  }

  void settle_numbered_rows() {
    const size_t count = rows_.size() - body_;
    if (options_.row_labels || layout_.row_labels || layout_.columns < 2 || count < 2) return;
    const bool beside_fractions = !in_every_row(
        layout_.first_column + 1, [](auto cell, size_t) { return !has_fraction(cell); }, body_);
    const bool from_zero =
        counts_rows(body_, 0) && (beside_fractions || count > 3 || has_a_header());
    const bool from_one =
        counts_rows(body_, 1) && has_a_header() && (beside_fractions || count > 2);
    if (from_zero || from_one)
      fail(body_,
           "the first column counts the rows, so it may be their labels; add --row-labels yes or "
           "--row-labels no");
    layout_.kept_counting_column = counts_rows(body_, 0) || counts_rows(body_, 1);
  }

  void choose_decimal_mark() {
    DecimalMark mark;
    for (size_t row = body_; row < rows_.size(); ++row) {
      const Cells& all = cells(row);
      for (size_t column = layout_.first_column; column < all.size(); ++column)
        mark.see(all[column]);
      // Nobody writes 5 as 05.
      const bool split_fraction = layout_.delimiter == ',' && all.size() == 2 &&
                                  !has_fraction(all[0]) && !has_fraction(all[1]) &&
                                  (all[0] == "-0" || (all[1].size() > 1 && all[1][0] == '0'));
      if (split_fraction && !options_.decimal_mark) fail(row, two_numbers_or_one);
    }
    const std::string& doubtful = mark.doubtful();
    const bool has_comma = doubtful.find(',') != std::string::npos;
    // Semicolons go with decimal commas, and other delimiters with points, unless a cell hints
    // otherwise.
    if (!options_.decimal_mark && !mark.proven() && !doubtful.empty() &&
        has_comma != (layout_.delimiter == ';'))
      throw InputError(
          "{}: {} may have a decimal mark, or be in thousands; add --decimal point or --decimal "
          "comma",
          path_, doubtful);
    layout_.decimal_mark = options_.decimal_mark.value_or(
        mark.proven().value_or(layout_.delimiter == ';' ? ',' : '.'));
    layout_.may_group_thousands = options_.decimal_mark || mark.proven();
    if (body_ > 0) {
      layout_.skipped.push_back(body_ == 1
                                    ? fmt::format("line {} (a title or header)", rows_[0].line)
                                    : fmt::format("lines {} to {} (a title or header)",
                                                  rows_[0].line, rows_[body_ - 1].line));
    }
    if (layout_.row_labels)
      layout_.skipped.emplace_back(
          labels_are_a_guess_ ? "the row labels (--row-labels no keeps them)" : "the row labels");
  }

  std::string path_;
  TextOptions options_;
  std::vector<Row> rows_;
  CellSplitter splitter_{','};
  size_t body_ = 0;               // The first row of numbers.
  std::optional<size_t> header_;  // The row that names the columns.
  bool labels_are_a_guess_ = false;
  TextLayout layout_;
};

}  // namespace

TextLayout find_layout(File file, const TextOptions& options) {
  return Survey(std::move(file), options).layout();
}

}  // namespace hcpa

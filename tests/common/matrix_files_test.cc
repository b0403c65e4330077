#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>

#include "common/error.h"
#include "common/matrix/files/matrix_file.h"
#include "tests/support/scratch_folder.h"

namespace hcpa {
namespace {

using testing::HasSubstr;
using Rows = std::vector<std::vector<float>>;

class MatrixFiles : public testing::Test {
 protected:
  Rows read(const std::string& text, const TextOptions& options = {}) {
    notes.clear();
    const Matrix matrix = read_matrix(folder.write("a.csv", text), notes, options);
    Rows rows(matrix.rows());
    for (int64_t i = 0; i < matrix.rows(); ++i)
      rows[i].assign(matrix.view().row(i), matrix.view().row(i + 1));
    return rows;
  }

  void expect_refused(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& each : cases) {
      EXPECT_THAT([&] { read(each.first); }, testing::ThrowsMessage<InputError>(testing::AllOf(
                                                 HasSubstr("a.csv"), HasSubstr(each.second))))
          << each.first;
    }
  }

  ScratchFolder folder;
  std::vector<std::string> notes;
};

TEST_F(MatrixFiles, EveryWayOfSavingAMatrixGivesTheSameOne) {
  for (const std::string text :
       {"1.5,-2,3\n4,5.25,1200\n",
        "\uFEFF1.5,-2,3\r\n4,5.25,1200",
        "1.5, -2, 3\r4, 5.25, 1200\r",
        "# x y z\n1.5000e+00 -2.0000e+00 3.0000e+00\n4.0000e+00 5.2500e+00 1.2000e+03\n",
        "   1.5  -2   +3 # first\n\n   4 5.25\t1.2D3  \n",
        "1.5\t-2\t3\n4\t5.25\t1200\n",
        "1,5;-2;3\n4;5,25;1.200\n",
        "sep=;\n1.5;-2;3;\n4;5.25;1200;\n",
        "1,5\t-2\t3\n4\t5,25\t1200\n",
        "1,5 -2 3\n4 5,25 1200\n",
        "\"1,5\",-2,3\n4,\"5,25\",1200\n",
        "1.5,-2,3\n4,5.25,\"1,200.00\"\n",
        ",0,1,2\n0,1.5,-2,3\n1,4,5.25,1200\n",
        ",a,b,c\n7,1.5,-2,3\n9,4,5.25,1200\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,5.25,1200\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 4 5.25 1200\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;-2;3\n\"2\";4;5,25;1200\n",
        "Weights of run 3,,,\n,,,\nname,x,y,z\n\"a, b\",1.5,-2,3\nc,4,5.25,1200\n,,,\n",
        "Run 3\n1.5 -2 3\n4 5.25 1200\n",
        "day,x,y,z\n2026-01-01,1.5,-2,3\n2026-01-02,4,5.25,1200\n",
        ",,,\n,1.5,-2,3\n,4,5.25,1200\n",
        "%%MatrixMarket matrix array real general\n% by columns\n2 3\n1.5\n4\n-2\n5.25\n3\n1.2e3\n",
        ("%%MatrixMarket MATRIX Coordinate Real General\r\n\r\n2 3 7\r\n1 1 1\r\n1 1 .5\r\n"
         "1 2 -2\r\n1 3 3\r\n2 1 4\r\n2 2 5.25\r\n2 3 1200")}) {
    try {
      EXPECT_EQ(read(text), (Rows{{1.5, -2, 3}, {4, 5.25, 1200}})) << text;
    } catch (const InputError& error) {
      ADD_FAILURE() << text << error.what();
    }
  }
}

TEST_F(MatrixFiles, TheLabelsThatRAndPandasWriteAreNeverData) {
  for (const std::string text : {
           // write.table
           "V1 V2\n1 0.5 1.5\n2 2.5 3.5\n3 4.5 5.5\n",
           "V1 V2\n9 0.5 1.5\n4 2.5 3.5\n4.1 4.5 5.5\n",
           "V1,V2\n1,0.5,1.5\n2,2.5,3.5\n3,4.5,5.5\n",
           "V1 V2\n1 0,5 1,5\n2 2,5 3,5\n3 4,5 5,5\n",
           "V1 V2\n0.5 1.5\n2.5 3.5\n4.5 5.5\n",
           "x\ty\n1\t0.5\t1.5\n2\t2.5\t3.5\n3\t4.5\t5.5\n",
           "x y\na 0.5 1.5\nb 2.5 3.5\nc 4.5 5.5\n",
           " x y\n1 0.5 1.5\n2 2.5 3.5\n3 4.5 5.5\n",
           "\"\" \"x\" \"y\"\n\"7\" 0.5 1.5\n\"2\" 2.5 3.5\n\"3\" 4.5 5.5\n",
           "\"2020\" \"2021\"\n\"1\" 0.5 1.5\n\"2\" 2.5 3.5\n\"3\" 4.5 5.5\n",
           "\"1\" 0.5 1.5\n\"2\" 2.5 3.5\n\"3\" 4.5 5.5\n",
           // write.csv, write.csv2 and print
           "\"\",\"2020\",\"2021\"\n\"7\",0.5,1.5\n\"2\",2.5,3.5\n\"3\",4.5,5.5\n",
           "\"V1\",\"V2\"\n0.5,1.5\n2.5,3.5\n4.5,5.5\n",
           ";V1;V2\n1;0,5;1,5\n2;2,5;3,5\n3;4,5;5,5\n",
           "     [,1] [,2]\n[1,]  0.5  1.5\n[2,]  2.5  3.5\n[3,]  4.5  5.5\n",
           // to_csv and to_string
           ",0,1\n7,0.5,1.5\n2,2.5,3.5\n9,4.5,5.5\n",
           "Title,,\n,,\n,0,1\n0,0.5,1.5\n1,2.5,3.5\n2,4.5,5.5\n",
           " 0 1\n0 0.5 1.5\n1 2.5 3.5\n2 4.5 5.5\n",
           "     0    1\n7  0.5  1.5\n1  2.5  3.5\n2  4.5  5.5",
           "     a    b\n0  0.5  1.5\n1  2.5  3.5\n2  4.5  5.5",
           "      a    b\nid          \n0   0.5  1.5\n1   2.5  3.5\n2   4.5  5.5",
           "      0    1\nid          \n0   0.5  1.5\n1   2.5  3.5\n2   4.5  5.5",
           "  a   b\n0.5 1.5\n2.5 3.5\n4.5 5.5",
       }) {
    for (const TextOptions options : {TextOptions{}, {.header = true}}) {
      if (options.header && text.starts_with("\"1\"")) continue;
      try {
        EXPECT_EQ(read(text, options), (Rows{{0.5, 1.5}, {2.5, 3.5}, {4.5, 5.5}})) << text;
      } catch (const InputError& error) {
        ADD_FAILURE() << text << error.what();
      }
    }
  }
  EXPECT_EQ(read("V1 V2\n1 5 6\n"), (Rows{{5, 6}}));
  EXPECT_EQ(read("x\n1 0.5\n2 1.5\n"), (Rows{{0.5}, {1.5}}));
  EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("--row-labels no")));
  EXPECT_EQ(read("Title\n\"1,5\",2\n\"3,5\",4\n"), (Rows{{1.5, 2}, {3.5, 4}}));
}

TEST_F(MatrixFiles, AColumnThatMayBeLabelsIsRefusedOrNoted) {
  expect_refused({{"x y\n1 5 6\n2 7 8\n", "--row-labels"},
                  {"x y\n7 0.5 6\n2 7 8\n", "--row-labels"},
                  {"2020 2021\n1 5 6\n2 7 8\n", "--header yes"},
                  {"\"V1\"\n0,5\n1,5\n", "--decimal"}});
  EXPECT_EQ(read("x y\n1 5 6\n2 7 8\n", {.row_labels = true}), (Rows{{5, 6}, {7, 8}}));
  EXPECT_EQ(read("x y\n1 5 6\n2 7 8\n", {.row_labels = false}), (Rows{{1, 5, 6}, {2, 7, 8}}));
  EXPECT_EQ(read("V1 V2\n1 5 6\n2 7 8\n", {.header = true, .row_labels = false}),
            (Rows{{1, 5, 6}, {2, 7, 8}}));
  EXPECT_EQ(read("2020 2021\n1 5 6\n2 7 8\n", {.header = true}), (Rows{{5, 6}, {7, 8}}));
  EXPECT_EQ(read(",2020,2021\n7,5,6\n2,7,8\n", {.header = true}), (Rows{{5, 6}, {7, 8}}));
  EXPECT_EQ(read("\"V1\"\n0,5\n1,5\n", {.decimal_mark = ','}), (Rows{{0.5}, {1.5}}));
  EXPECT_EQ(read("1 0.5\n2 2.5\n"), (Rows{{1, 0.5}, {2, 2.5}}));
  EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("--row-labels yes")));
}

TEST_F(MatrixFiles, OctavesTextIsReadOnlyIfItIsOneFullRealMatrix) {
  const std::string type = "# Created by Octave 8.4.0\n# name: A\n# type: ";
  const std::string shape = "\n# rows: 2\n# columns: 2\n";
  const std::string whole = type + "matrix" + shape + " 0 1\n 1 2.5\n\n\n";
  EXPECT_EQ(read(whole), (Rows{{0, 1}, {1, 2.5}}));
  EXPECT_EQ(read(type + "float scalar\n2.5\n"), (Rows{{2.5}}));
  EXPECT_EQ(read("# type: covariance matrix\n# rows: people\n2.5\n"), (Rows{{2.5}}));
  expect_refused({{type + "sparse matrix\n# nnz: 2" + shape + "1 1 5\n2 2 6\n", "sparse matrix"},
                  {type + "diagonal matrix" + shape + "5\n6\n", "diagonal matrix"},
                  {type + "permutation matrix\n# size: 2\n# orient: c\n2\n1\n", "permutation"},
                  {type + "complex scalar\n(1,2)\n", "complex scalar"},
                  {type + "double_range\n# base, limit, increment\n1 5 1\n", "range"},
                  {type + "cell" + shape + type + "scalar\n1\n", "cell"},
                  {type + "matrix\n# ndims: 3\n 1 1 2\n 5\n 6\n", "line 4: this is Octave's list"},
                  {type + "int32 matrix\n# ndims: 2\n 2 1\n 5\n 6\n", "save -ascii"},
                  {whole + whole, "a second variable"},
                  {type + "matrix" + shape + " 5 6\n", "its header says 2x2"}});
}

TEST_F(MatrixFiles, ARowOfOnlyDelimitersIsNotDroppedFromWithinATable) {
  for (const char* text : {"5,6\n,\n7,8\n", "5;6\n;\n7;8\n", "5\t6\n\t\n7\t8\n", "5 6\n \n7 8\n",
                           "a,b\n,\n5,6\n7,8\n"}) {
    expect_refused({{text, "line 2: the cells are all empty"}, {text, "--empty-rows skip"}});
    EXPECT_EQ(read(text, {.skip_empty_rows = true}), (Rows{{5, 6}, {7, 8}})) << text;
  }
  EXPECT_EQ(read("Title,\n,\n5,6\n\n  \n7,8\n,\n,\n"), (Rows{{5, 6}, {7, 8}}));
}

TEST_F(MatrixFiles, WhatWasSkippedOrRoundedIsSaidOnce) {
  read("# c\nname,x\na,0.1\n\nb,0.2\n");
  EXPECT_THAT(
      notes,
      testing::ElementsAre(
          HasSubstr(
              "2x1, skipping line 2 (a title or header), the row labels, 1 comment, 1 empty row"),
          HasSubstr("rounded")));
  read("0.5,1\n");
  EXPECT_THAT(notes, testing::IsEmpty());
}

TEST_F(MatrixFiles, AnAmbiguousFileNamesTheFlagThatSettlesIt) {
  expect_refused({{"0,1,2\n5,6,7\n", "--header"},
                  {"0\n1.5\n2.5\n", "--header"},
                  {"id,0,1\n7,1.5,2\n", "--header"},
                  {"id,x\n0,1.5\n1,2.5\n", "--row-labels"},
                  {"0,1.5\n1,2.5\n", "--row-labels"},
                  {"1,234\t5\n6\t7\n", "--decimal"},
                  {"1.234;5\n6;7\n", "--decimal"},
                  {"1,5\n2,05\n", "--decimal"}});
  EXPECT_EQ(read("0,1\n5,6\n", {.header = true}), (Rows{{5, 6}}));
  EXPECT_EQ(read("0,1\n5,6\n", {.header = false}), (Rows{{0, 1}, {5, 6}}));
  EXPECT_EQ(read("id,x\n0,1.5\n1,2.5\n", {.row_labels = true}), (Rows{{1.5}, {2.5}}));
  EXPECT_EQ(read("1,234\t5\n", {.decimal_mark = '.'}), (Rows{{1234, 5}}));
  EXPECT_EQ(read("1,5\n2,25\n", {.decimal_mark = ','}), (Rows{{1.5}, {2.25}}));
}

TEST_F(MatrixFiles, AFaultIsNamedWithItsPlace) {
  const std::string market = "%%MatrixMarket matrix ";
  expect_refused({{"1,2,3\n4,5\n", "line 2 has 2 cells"},
                  {"1,2\n3,4,5\n6,7,8\n", "line 2 has 3 cells"},
                  {"1,2,3\n4,,6\n", "line 2, column 2: the cell is empty"},
                  {",2,3\n7,5,6\n", "line 1, column 1: the cell is empty"},
                  {"#N/A,2\n3,4\n", "line 1, column 1"},
                  {"NA,2\nNA,4\n", "missing"},
                  {"1,2x,3\n4,5,6\n", "line 1, column 2"},
                  {"1 2x 3\n4 5 6\n", "line 1, column 2"},
                  {"1,2\n3,1e39\n", "line 2, column 2: 1e39 is too large"},
                  {"1,2\n3,1e999\n", "too large"},
                  {" (1+2j)  (3-4j)\n", "complex"},
                  {"1,2\n3,4\nThe end\n", "line 3"},
                  {"1 234,5;2;3\n6 789,5;4;5\n", "line 1"},
                  {"a,b\n", "no numbers"},
                  {"", "no numbers"},
                  {std::string("\xff\xfe"
                               "1\0",
                               4),
                   "UTF-8"},
                  {market + "coordinate complex general\n1 1 1\n1 1 1 0\n", "complex"},
                  {market + "coordinate real general\n2 2 1\n3 1 1\n", "line 3: the row"},
                  {market + "coordinate real general\n2 2 2\n1 1 1\n", "1 of its 2"},
                  {market + "array real general\n1 1\n1\n2\n", "line 4"},
                  {market + "array real general\n900000 900000\n1\n", "cut short"},
                  {market + "coordinate real general\n9000000 9000000 1\n1 1 1\n", "of memory"}});
}

TEST_F(MatrixFiles, MatrixMarketMirrorsWhatIsSymmetric) {
  const std::string market = "%%MatrixMarket matrix ";
  EXPECT_EQ(read(market + "array integer symmetric\n2 2\n1\n2\n3\n"), (Rows{{1, 2}, {2, 3}}));
  EXPECT_EQ(read(market + "array real skew-symmetric\n3 3\n1\n2\n3\n"),
            (Rows{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}}));
  EXPECT_EQ(read(market + "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n"),
            (Rows{{0, 1}, {1, 1}}));
}

TEST_F(MatrixFiles, EachFormatReadsBackBitForBit) {
  EXPECT_TRUE(rc::check([&] {
    const Matrix matrix(*rc::gen::inRange(1, 6), *rc::gen::inRange(1, 6));
    const std::span elements(matrix.view().data, matrix.rows() * matrix.columns());
    const int kind = *rc::gen::inRange(0, 4);
    for (float& element : elements) {
      element = std::bit_cast<float>(*rc::gen::resize(100, rc::gen::arbitrary<uint32_t>()));
      // Counts look like labels, and this one is rounded wrongly by way of a double.
      if (kind == 0) element = static_cast<float>(&element - elements.data());
      if (std::isnan(element) || &element - elements.data() == 3 + kind) element = 7.038531e-26F;
    }
    for (const char* name : {"c.npy", "c.mtx", "c.csv", "c.tsv", "c.txt"}) {
      write_matrix(folder.path(name), matrix, {matrix.rows(), matrix.columns()});
      const Matrix again = read_matrix(folder.path(name), notes);
      RC_ASSERT(again.rows() == matrix.rows() && again.columns() == matrix.columns());
      RC_ASSERT(std::memcmp(again.view().data, elements.data(), elements.size_bytes()) == 0);
    }
  }));
}

TEST_F(MatrixFiles, ALineEndOnABuffersEdgeIsOneLineEnd) {
  for (const size_t padding : {262'140, 262'141, 262'142, 262'143})
    EXPECT_THAT([&] { read(std::string(padding, ' ') + "1\r\n2\r\nx"); },
                testing::ThrowsMessage<InputError>(HasSubstr("line 3")));
}

}  // namespace
}  // namespace hcpa

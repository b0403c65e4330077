#include "scheduler/partition.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include "common/tile_times.h"

namespace hcpa {
namespace {

using Cells = std::span<Rect>;

Rect outline(Cells cells) {
  int64_t top = max_dimension;
  int64_t left = max_dimension;
  int64_t bottom = 0;
  int64_t right = 0;
  for (const Rect& cell : cells) {
    top = std::min(top, cell.row);
    left = std::min(left, cell.column);
    bottom = std::max(bottom, cell.row + cell.rows);
    right = std::max(right, cell.column + cell.columns);
  }
  return {top, left, bottom - top, right - left};
}

// The turn of a cell in a square that grows from one corner of `box`, one band at a time.
auto turn_in_square(const Rect& cell, const Rect& box, bool from_top_left) {
  const int64_t down =
      from_top_left ? cell.row + cell.rows - box.row : box.row + box.rows - cell.row;
  const int64_t across = from_top_left ? cell.column + cell.columns - box.column
                                       : box.column + box.columns - cell.column;
  return std::tuple(std::max(down, across), across >= down, down + across);
}

class Dealer {
 public:
  Dealer(const Grid& grid, const std::vector<Claim>& claims)
      : grid_(grid), claims_(claims), regions_(claims.size()) {}

  std::vector<Region> deal() {
    std::vector<size_t> workers(claims_.size());
    std::iota(workers.begin(), workers.end(), 0);
    std::erase_if(workers, [&](size_t worker) { return claims_[worker].share <= 0; });
    std::stable_sort(workers.begin(), workers.end(),
                     [&](size_t x, size_t y) { return claims_[x].share > claims_[y].share; });
    std::vector<Rect> cells = grid_.cells();
    deal(cells, workers);
    return std::move(regions_);
  }

 private:
  enum class Cut { across, down, corner };

  Claim together(std::span<const size_t> workers) const {
    Claim sum;
    for (const size_t worker : workers) {
      sum.share += claims_[worker].share;
      sum.seconds_per_byte += claims_[worker].seconds_per_byte / workers.size();
    }
    return sum;
  }

  // The rows of A and columns of B that the cells need.
  double bands(Cells cells) const {
    std::vector<bool> seen(grid_.down() + grid_.across());
    double total = 0;
    const auto count = [&](size_t band, int64_t width) {
      if (!seen[band]) total += width;
      seen[band] = true;
    };
    for (const Rect& cell : cells) {
      count(cell.row / grid_.rows, cell.rows);
      count(grid_.down() + cell.column / grid_.columns, cell.columns);
    }
    return total;
  }

  // Moves the `count` cells that the cut takes off to the front.
  static void apply(Cut cut, Cells cells, size_t count) {
    const Rect box = outline(cells);
    std::nth_element(cells.begin(), cells.begin() + count, cells.end(),
                     [&](const Rect& x, const Rect& y) {
                       if (cut == Cut::across)
                         return std::tie(x.row, x.column) > std::tie(y.row, y.column);
                       if (cut == Cut::down)
                         return std::tie(x.column, x.row) > std::tie(y.column, y.row);
                       return turn_in_square(x, box, false) < turn_in_square(y, box, false);
                     });
  }

  void deal(Cells cells, std::span<const size_t> workers) {
    if (cells.empty()) return;
    if (workers.size() == 1) {
      regions_[workers[0]].assign(cells.begin(), cells.end());
      return;
    }
    const double total = together(workers).share;
    size_t split = 1;
    for (double sum = claims_[workers[0]].share; split + 1 < workers.size(); ++split) {
      const double next = claims_[workers[split]].share;
      if (sum + next / 2 > total / 2) break;
      sum += next;
    }
    const Claim large = together(workers.first(split));
    const Claim small = together(workers.subspan(split));
    const auto count = static_cast<size_t>(std::llround(cells.size() * small.share / total));

    Cut best = Cut::across;
    double least_cost = unlimited;
    for (const Cut cut : {Cut::across, Cut::down, Cut::corner}) {
      apply(cut, cells, count);
      const double one = bands(cells.first(count)) * small.seconds_per_byte;
      const double other = bands(cells.subspan(count)) * large.seconds_per_byte;
      const double cost = std::hypot(one, other);
      if (cost < least_cost) std::tie(best, least_cost) = std::pair(cut, cost);
    }
    apply(best, cells, count);
    deal(cells.first(count), workers.subspan(split));
    deal(cells.subspan(count), workers.first(split));
  }

  const Grid& grid_;
  const std::vector<Claim>& claims_;
  std::vector<Region> regions_;
};

}  // namespace

std::vector<Region> partition(const Grid& grid, const std::vector<Claim>& claims) {
  return Dealer(grid, claims).deal();
}

void put_in_order(Region& region, const Grid& grid, int64_t cache_bytes) {
  if (region.empty()) return;
  const Rect box = outline(region);
  const double room = CacheBudget{cache_bytes}.for_blocks() / (4.0 * grid.shape.k);
  const auto sort_by = [&](auto turn) {
    std::sort(region.begin(), region.end(),
              [&](const Rect& x, const Rect& y) { return turn(x) < turn(y); });
  };
  if (box.rows + box.columns <= room) {
    const bool from_top_left = std::any_of(region.begin(), region.end(), [&](const Rect& cell) {
      return cell.row == box.row && cell.column == box.column;
    });
    sort_by([&](const Rect& cell) { return turn_in_square(cell, box, from_top_left); });
  } else {
    // Strips are equal: the link would idle during a tall one, and the device during a short one.
    const auto tallest = static_cast<int64_t>(std::max(1.0, (room - 2 * grid.columns) / grid.rows));
    const int64_t strip = even_part(ceil_div(box.rows, grid.rows), tallest, 1);
    sort_by([&](const Rect& cell) {
      const int64_t which = (cell.row - box.row) / grid.rows / strip;
      // Every other strip runs backwards, and so begins with a band of B that is still held.
      return std::tuple(which, which % 2 == 0 ? cell.column : -cell.column, cell.row);
    });
  }
}

}  // namespace hcpa

#pragma once

#include <vector>

#include "common/tile_times.h"
#include "scheduler/grid.h"

namespace hcpa {

// The scheduler's picture of a worker's cache. A band counts as held until as many bytes as the
// cache holds have been loaded since its last use.
class Holdings {
 public:
  Holdings() = default;
  Holdings(const Grid& grid, int64_t cache_bytes)
      : grid_(grid),
        capacity_(CacheBudget{cache_bytes}.for_blocks()),
        used_at_(grid.down() + grid.across(), -unlimited) {}

  // The bands of a tile that would have to be sent.
  struct Lack {
    double a_bytes = 0;
    double b_bytes = 0;
    double bytes() const { return a_bytes + b_bytes; }
  };

  Lack lack(const Rect& tile) const {
    if (used_at_.empty()) return {};
    const Rect cell = grid_.cell_of(tile);
    return {holds(a_band(tile)) ? 0 : 4.0 * cell.rows * grid_.shape.k,
            holds(b_band(tile)) ? 0 : 4.0 * cell.columns * grid_.shape.k};
  }

  Lack take(const Rect& tile) {
    if (used_at_.empty()) return {};
    const Lack lacked = lack(tile);
    used_at_[a_band(tile)] = used_at_[b_band(tile)] = loaded_;
    loaded_ += lacked.bytes();
    return lacked;
  }

  // For a tile that was withdrawn before its bands were sent.
  void give_back(const Rect& tile, const Lack& lacked) {
    if (lacked.a_bytes > 0) used_at_[a_band(tile)] = -unlimited;
    if (lacked.b_bytes > 0) used_at_[b_band(tile)] = -unlimited;
  }

  double bytes() const { return std::min(loaded_, capacity_); }

 private:
  size_t a_band(const Rect& tile) const { return tile.row / grid_.rows; }
  size_t b_band(const Rect& tile) const { return grid_.down() + tile.column / grid_.columns; }
  bool holds(size_t band) const { return loaded_ - used_at_[band] <= capacity_; }

  Grid grid_;
  double capacity_ = 0;
  double loaded_ = 0;
  std::vector<double> used_at_;  // Empty where operands are generated.
};

struct Rates {
  double flops_per_second = 0;
  double link_in = unlimited;
  double link_out = unlimited;
};

// When each stage of a worker's pipeline will be free, given the tiles added so far.
struct Forecast {
  double received = 0;
  double computed = 0;
  double sent = 0;

  void add(const Grid& grid, const Rect& tile, double bytes_in, const Rates& rates) {
    received += bytes_in / rates.link_in;
    add_received(grid, tile, bytes_in > 0 ? received : 0, rates);
  }

  // For a tile whose last block arrives at `ready_at`; only its last slab has to wait for that.
  void add_received(const Grid& grid, const Rect& tile, double ready_at, const Rates& rates) {
    const double seconds = grid.flops(tile) / rates.flops_per_second;
    computed = std::max(computed + seconds, ready_at + seconds / grid.slabs());
    sent = std::max(sent, computed) + tile.bytes() / rates.link_out;
  }
};

}  // namespace hcpa

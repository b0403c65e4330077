// cpu-*-blocked: cpu-avx2 rearranged so that every byte fetched is used many times.
//
//   for each panel of rows of A, and each slab of K:
//     pack the panel of A                    it stays in L3, shared by the threads
//     for each block of columns of B:        one thread each
//       pack the block of B                  it stays in that thread's L2
//       for each strip of A:                 it stays in L1
//         for each strip of B: microkernel   a tile of C stays in registers
//
// That lifts the memory limit: DRAM delivers one byte for about a hundred flops, not for half of
// one. These loops serve every instruction set; only the microkernel and the packing differ.
#include "kernels/cpu/blocked.h"

#include "common/matrix/matrix.h"
#include "common/units.h"
#include "kernels/cpu/context.h"
#include "kernels/cpu/rungs.h"

namespace hcpa {
namespace {

// Below this much work for each, starting threads costs more than they save.
constexpr double flops_per_thread = 2e6;
constexpr int64_t panel_bytes = 8 * mib;

void pack_panel(ConstView a, float* packed, const Isa& isa, int threads, ThreadPool& pool) {
  const int64_t share = round_up(ceil_div(a.rows, threads), isa.rows);
  pool.run(threads, [&](int thread) {
    const int64_t first = thread * share;
    if (first < a.rows) isa.pack_a(a.band(first, share), packed + first * a.columns);
  });
}

// Each thread takes an equal run of register tiles, counted down the strips of one block of B and
// then on through the next block. So a thread packs few blocks, and all finish together.
void multiply_panel(const float* packed_a, ConstView b, View c, bool accumulate, const Isa& isa,
                    const Blocking& blocks, float* room_for_b, ThreadPool& pool) {
  const int64_t strips = ceil_div(c.rows, isa.rows);
  const int64_t total = strips * c.columns;
  pool.run(blocks.threads, [&](int thread) {
    float* packed_b = room_for_b + thread * blocks.depth * blocks.columns;
    const int64_t begin = total * thread / blocks.threads;
    const int64_t end = total * (thread + 1) / blocks.threads;
    for (int64_t j = 0; j < c.columns; j += blocks.columns) {
      const int64_t width = std::min(blocks.columns, c.columns - j);
      const auto row_at = [&](int64_t place) {
        return isa.rows * std::clamp<int64_t>((place - j * strips) / width, 0, strips);
      };
      const int64_t first = row_at(begin);
      const int64_t rows = row_at(end) - first;
      if (rows == 0) continue;
      isa.pack_b(b.block({0, j, b.rows, width}), packed_b);
      isa.multiply(packed_a + first * b.rows, packed_b, b.rows, c.block({first, j, rows, width}),
                   accumulate);
    }
  });
}

}  // namespace

Blocking blocking_for(const Shape& shape, const Isa& isa, const std::vector<CacheLevel>& caches,
                      int threads) {
  const int64_t l1_bytes = !caches.empty() ? caches[0].bytes : 32 * kib;
  const int64_t l2_bytes = caches.size() > 1 ? caches[1].bytes : 256 * kib;
  // Half of each cache is left for what streams through it.
  const int64_t depth = even_part(shape.k, std::min<int64_t>(512, l1_bytes / 8 / isa.rows), 1);
  return {.depth = depth,
          .rows = even_part(shape.m, panel_bytes / 4 / depth, isa.rows),
          .columns = even_part(shape.n, std::min(l2_bytes, 2 * mib) / 8 / depth, isa.columns),
          .threads =
              static_cast<int>(std::clamp(shape.flops() / flops_per_thread, 1.0, 1.0 * threads))};
}

void cpu_blocked(const Gemm& gemm, CpuContext& cpu, const Isa& isa) {
  const Shape shape = gemm.shape();
  if (shape.k == 0 && !gemm.accumulate) fill(gemm.c, 0);
  const Blocking blocks = blocking_for(shape, isa, cpu.caches(), cpu.threads());
  const int64_t b_count = blocks.threads * blocks.depth * blocks.columns;
  float* room_for_b = cpu.workspace(b_count + blocks.rows * blocks.depth);
  float* packed_a = room_for_b + b_count;
  for (int64_t i = 0; i < shape.m; i += blocks.rows) {
    for (int64_t p = 0; p < shape.k; p += blocks.depth) {
      pack_panel(gemm.a.block({i, p, blocks.rows, blocks.depth}), packed_a, isa, blocks.threads,
                 cpu.pool());
      multiply_panel(packed_a, gemm.b.band(p, blocks.depth), gemm.c.band(i, blocks.rows),
                     gemm.accumulate || p > 0, isa, blocks, room_for_b, cpu.pool());
    }
  }
}

}  // namespace hcpa

#include "ops/cpu/gemm/partition.h"

#include <algorithm>

#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// About five microseconds. Less is not worth handing to another thread.
constexpr double kTaskMultiplications = 256 * 1024;

// A few tasks a thread even out threads that start late or run slowly. But each
// starts with cold caches, so a thread's share is cut only into tasks of at
// least this size, about 150 microseconds.
constexpr int64_t kTasksPerThread = 4;
constexpr double kSpareTaskMultiplications = 16 * 1024 * 1024;

// So many rows hide the time that B takes to arrive from memory.
constexpr int64_t kRowsWorthAPart = 15 * kTileRows;

int64_t WantedTasks(const ProductExtents& extents, int threads) {
  // Fewer rows than a tile's take as long, because they wait for B.
  const double multiplications = static_cast<double>(extents.batch) *
                                 std::max(extents.rows, kTileRows) *
                                 extents.columns * extents.depth;
  if (threads == 1) return 1;
  const auto at_most = [](double count, int64_t most) {
    return static_cast<int64_t>(std::clamp<double>(count, 1, most));
  };
  return at_most(multiplications / kTaskMultiplications, threads) *
         at_most(multiplications / kSpareTaskMultiplications / threads,
                 kTasksPerThread);
}

// Where part `index` of `parts` starts, among `total` items taken in `unit`s.
int64_t Boundary(int64_t total, int64_t unit, int64_t parts, int64_t index) {
  return std::min(total, CeilDiv(total, unit) * index / parts * unit);
}

}  // namespace

void ForEachPart(const ProductExtents& extents, int64_t panel_width,
                 ThreadPool& pool,
                 FunctionRef<void(const ProductPart&, int)> task) {
  const auto [batch, rows, columns, depth] = extents;
  if (batch == 0 || rows == 0 || columns == 0) return;
  const int64_t tasks = WantedTasks(extents, pool.threads());
  const int64_t wanted = CeilDiv(tasks, batch);
  const int64_t strips = CeilDiv(rows, kTileRows);
  const int64_t panels = CeilDiv(columns, panel_width);

  // Each part reads its rows of A and its columns of B. Cutting the longer side
  // repeats the least, and a cut of the rows keeps them with the thread that
  // wrote them in the step before.
  int64_t row_parts, column_parts;
  const int64_t long_parts =
      rows / kRowsWorthAPart / pool.threads() * pool.threads();
  if (rows >= columns || long_parts > 0) {
    row_parts = std::min(wanted, rows >= columns ? strips : long_parts);
    column_parts = std::min(CeilDiv(wanted, row_parts), panels);
  } else {
    column_parts = std::min(wanted, panels);
    row_parts = std::min(CeilDiv(wanted, column_parts), strips);
  }

  const int64_t parts = batch * row_parts * column_parts;
  const int64_t parts_per_task = std::max<int64_t>(parts / tasks, 1);
  pool.ForEach(CeilDiv(parts, parts_per_task), [&](int64_t index, int thread) {
    const int64_t end = std::min(parts, (index + 1) * parts_per_task);
    for (int64_t part = index * parts_per_task; part < end; ++part) {
      const int64_t i = part / column_parts % row_parts;
      const int64_t j = part % column_parts;
      const int64_t row = Boundary(rows, 1, row_parts, i);
      const int64_t column = Boundary(columns, panel_width, column_parts, j);
      task({.matrix = part / column_parts / row_parts,
            .row = row,
            .rows = Boundary(rows, 1, row_parts, i + 1) - row,
            .column = column,
            .columns =
                Boundary(columns, panel_width, column_parts, j + 1) - column},
           thread);
    }
  });
}

void ForEachRowBlock(const ProductPart& part,
                     FunctionRef<void(int64_t, int64_t)> task,
                     int64_t most_rows) {
  const int64_t blocks = CeilDiv(part.rows, most_rows);
  for (int64_t block = 0; block < blocks; ++block) {
    const int64_t begin = Boundary(part.rows, kTileRows, blocks, block);
    const int64_t end = Boundary(part.rows, kTileRows, blocks, block + 1);
    task(part.row + begin, end - begin);
  }
}

}  // namespace tenon::cpu

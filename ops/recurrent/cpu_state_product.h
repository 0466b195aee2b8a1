// The GEMM that a recurrent layer repeats at every step: the state times R.
//
// With few sequences it is bound by reading R, which often outgrows the L2
// cache. So each thread keeps to its own columns, and goes through them forth
// and back in turn: a step then starts with what the last one left in the
// cache.

#ifndef TENON_OPS_RECURRENT_CPU_STATE_PRODUCT_H_
#define TENON_OPS_RECURRENT_CPU_STATE_PRODUCT_H_

#include <algorithm>
#include <cstdint>

#include "ops/cpu/gemm/block_product.h"
#include "ops/shared/epilogue.h"
#include "runtime/base/shape.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

// About five microseconds of multiplications. Sharing a step between threads
// costs that much.
inline constexpr double kCostOfSharing = 256 * 1024;

// In multiplications. Fewer rows than a tile's take as long, waiting for R.
inline double StepCost(int64_t batch, int64_t depth, int64_t columns) {
  return static_cast<double>(std::max(batch, cpu::kTileRows)) * depth * columns;
}

// The columns of R for some gates, and where their sums go.
template <typename T>
struct GateColumns {
  int64_t count = 0;
  const T* panels = nullptr;
  T* sums = nullptr;
  int64_t stride = 0;
  Epilogue<T> epilogue;
};

template <typename T>
struct StateProduct {
  // Neither the order nor the threads change a bit.
  void Run(bool backwards, int threads, ThreadPool& pool) const {
    const int64_t pieces = Pieces(first) + Pieces(second);
    const auto wanted = static_cast<int64_t>(std::clamp<double>(
        StepCost(batch, depth, first.count + second.count) / kCostOfSharing, 1,
        threads));
    const int64_t across = std::min(wanted, pieces);
    const int64_t down = std::min(wanted / across, batch);
    pool.ForEach(across * down, [&](int64_t task, int /*thread*/) {
      const int64_t begin = pieces * (task % across) / across;
      const int64_t end = pieces * (task % across + 1) / across;
      const int64_t top = batch * (task / across) / down;
      const int64_t bottom = batch * (task / across + 1) / down;
      for (int64_t row = top; row < bottom; row += cpu::kBlockRows) {
        const int64_t rows = std::min(cpu::kBlockRows, bottom - row);
        for (int64_t i = begin; i < end; ++i)
          MultiplyPiece(backwards ? begin + end - 1 - i : i, row, rows);
      }
    });
  }

  // [batch, depth], of which neither is 0.
  const T* state;
  int64_t batch;
  int64_t depth;
  GateColumns<T> first;
  GateColumns<T> second;  // It may have none.

 private:
  static int64_t PieceWidth() { return 2 * cpu::PanelFormatOf<T>().width; }
  static int64_t Pieces(const GateColumns<T>& columns) {
    return CeilDiv(columns.count, PieceWidth());
  }

  void MultiplyPiece(int64_t piece, int64_t row, int64_t rows) const {
    const int64_t past_first = piece - Pieces(first);
    const GateColumns<T>& gates = past_first < 0 ? first : second;
    const int64_t column = (past_first < 0 ? piece : past_first) * PieceWidth();
    cpu::MultiplyRows<T>(
        state + row * depth, depth,
        {.rows = rows,
         .columns = std::min(PieceWidth(), gates.count - column),
         .runs = 1,
         .run_length = depth,
         .b = gates.panels + column * depth,
         .c = gates.sums + row * gates.stride + column,
         .c_stride = gates.stride,
         .epilogue = gates.epilogue.From(row, column)});
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_RECURRENT_CPU_STATE_PRODUCT_H_

#include "ops/cpu/gemm/dense_layers.h"

#include <algorithm>
#include <numeric>
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// Of pointers, or twice as many floats. What one step leaves for the next so
// stays in the second-level cache.
constexpr int64_t kPieceElements = 32 * 1024;

size_t ThreadBytes(int64_t depth) {
  return RoundUp(std::max(kPieceElements, kTileRows * depth) * sizeof(void*),
                 kAlignment);
}

template <typename T>
T* ScratchOf(std::byte* scratch, int thread, int64_t depth) {
  return reinterpret_cast<T*>(scratch + thread * ThreadBytes(depth));
}

// Calls `task(block, thread)` on blocks of at most `most_rows` that tile the
// output.
void ForEachBlock(int64_t rows, int64_t columns, int64_t depth,
                  int64_t most_rows, ThreadPool& pool,
                  FunctionRef<void(const ProductPart&, int)> task) {
  ForEachPart({1, rows, columns, depth}, PanelFormatOf<float>().width, pool,
              [&](const ProductPart& part, int thread) {
                ProductPart block = part;
                ForEachRowBlock(
                    part,
                    [&](int64_t row, int64_t count) {
                      block.row = row;
                      block.rows = count;
                      task(block, thread);
                    },
                    most_rows);
              });
}

// How many rows of `length` items make a piece.
int64_t RowsOfAPiece(int64_t length) {
  return std::clamp(
      kPieceElements / std::max<int64_t>(length, 1) / kTileRows * kTileRows,
      kTileRows, kBlockRows);
}

BlockProduct<float> ProductOf(const DenseLayer& layer, const ProductPart& block,
                              int64_t depth) {
  return {.rows = block.rows,
          .columns = block.columns,
          .runs = 1,
          .run_length = depth,
          .b = layer.panels + block.column * depth,
          .c = layer.output + block.row * layer.columns + block.column,
          .c_stride = layer.columns,
          .epilogue = layer.epilogue.From(block.row, block.column)};
}

void MultiplyElements(const float* a, const float* b, int64_t count,
                      float* product) {
  RunWide([=] {
    for (int64_t i = 0; i < count; ++i) product[i] = a[i] * b[i];
  });
}

}  // namespace

size_t DenseScratchBytes(int64_t depth, int threads) {
  return threads * ThreadBytes(depth);
}

void MultiplyForked(const Rows& x, std::span<const DenseLayer> layers,
                    ThreadPool& pool) {
  // A task takes the same share of each layer. So a head's queries, keys and
  // values are in the cache of the thread that will attend with them.
  const int64_t width = PanelFormatOf<float>().width;
  const int64_t widest =
      std::ranges::max(layers, {}, &DenseLayer::columns).columns;
  ForEachBlock(x.count, widest, x.depth * std::ssize(layers), kBlockRows, pool,
               [&](const ProductPart& block, int /*thread*/) {
                 for (const DenseLayer& layer : layers) {
                   const auto own_column = [&](int64_t column) {
                     const int64_t panel = CeilDiv(column, width) *
                                           CeilDiv(layer.columns, width) /
                                           CeilDiv(widest, width);
                     return std::min(panel * width, layer.columns);
                   };
                   ProductPart own = block;
                   own.column = own_column(block.column);
                   own.columns =
                       own_column(block.column + block.columns) - own.column;
                   if (own.columns > 0)
                     MultiplyRows(x.data + block.row * x.depth, x.depth,
                                  ProductOf(layer, own, x.depth));
                 }
               });
}

void MultiplyGated(const Rows& x, const DenseLayer& gate,
                   const DenseLayer& other, std::byte* scratch,
                   ThreadPool& pool) {
  const int64_t width = PanelFormatOf<float>().width;
  ForEachBlock(
      x.count, gate.columns, x.depth, kBlockRows, pool,
      [&](const ProductPart& block, int thread) {
        const float* const rows = x.data + block.row * x.depth;
        const int64_t end = block.column + block.columns;
        const int64_t step = 2 * kPieceElements / block.rows / width * width;
        for (ProductPart piece = block; piece.column < end;
             piece.column += step) {
          piece.columns = std::min(step, end - piece.column);
          const BlockProduct<float> gates = ProductOf(gate, piece, x.depth);
          BlockProduct<float> others = ProductOf(other, piece, x.depth);
          others.c = ScratchOf<float>(scratch, thread, x.depth);
          others.c_stride = std::min(step, gate.columns);
          MultiplyRows(rows, others.run_length, others);
          MultiplyRows(rows, gates.run_length, gates);
          for (int64_t i = 0; i < piece.rows; ++i) {
            float* const row = gates.c + i * gates.c_stride;
            MultiplyElements(row, others.c + i * others.c_stride, piece.columns,
                             row);
          }
        }
      });
}

void MultiplyJoined(std::span<const Rows> pieces, const DenseLayer& layer,
                    std::byte* scratch, ThreadPool& pool) {
  int64_t depth = 0, run_length = 0;
  for (const Rows& piece : pieces) {
    depth += piece.depth;
    run_length = std::gcd(run_length, piece.depth);
  }
  const int64_t runs = depth / run_length;
  ForEachBlock(
      pieces[0].count, layer.columns, depth, RowsOfAPiece(runs), pool,
      [&](const ProductPart& block, int thread) {
        BlockProduct<float> product = ProductOf(layer, block, depth);
        const float** entry = ScratchOf<const float*>(scratch, thread, depth);
        product.a = entry;
        product.runs = runs;
        product.run_length = run_length;
        for (int64_t row = block.row; row < block.row + block.rows; ++row) {
          for (const Rows& piece : pieces) {
            for (int64_t k = 0; k < piece.depth; k += run_length)
              *entry++ = piece.data + row * piece.depth + k;
          }
        }
        Multiply(product);
      });
}

void MultiplyScaled(const Rows& x, const Rows& scales, const DenseLayer& layer,
                    std::byte* scratch, ThreadPool& pool) {
  const int64_t depth = x.depth, share = x.count / scales.count;
  ForEachBlock(x.count, layer.columns, depth, RowsOfAPiece(depth / 2 + 1), pool,
               [&](const ProductPart& block, int thread) {
                 float* const scaled = ScratchOf<float>(scratch, thread, depth);
                 for (int64_t i = 0; i < block.rows; ++i) {
                   const int64_t row = block.row + i;
                   MultiplyElements(x.data + row * depth,
                                    scales.data + row / share * depth, depth,
                                    scaled + i * depth);
                 }
                 MultiplyRows(scaled, depth, ProductOf(layer, block, depth));
               });
}

}  // namespace tenon::cpu

#include "ops/cpu/gemm/half_matrix.h"

#include <algorithm>

#include "ops/cpu/convert/half.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/pack.h"
#include "ops/cpu/gemm/partition.h"

namespace tenon::cpu {
namespace {

// A whole number of panels in every format.
constexpr int64_t kColumnsAtOnce = 64;

}  // namespace

Result<HalfMatrix> HalfMatrix::Pack(const Tensor& b, bool transposed,
                                    ThreadPool& pool) {
  HalfMatrix matrix;
  matrix.type_ = b.type();
  const int64_t depth = matrix.depth_ = b.shape()[transposed ? 1 : 0];
  const int64_t columns = matrix.columns_ = b.shape()[transposed ? 0 : 1];
  TENON_ASSIGN(matrix.panels_,
               Host().Allocate(PackedElements<float>(depth, columns) *
                               sizeof(uint16_t)));
  PackPanels<uint16_t>({.data = reinterpret_cast<const uint16_t*>(b.raw()),
                        .columns = columns,
                        .run_length = depth,
                        .row_stride = transposed ? 1 : columns,
                        .column_stride = transposed ? depth : 1},
                       reinterpret_cast<uint16_t*>(matrix.panels_.get()), pool,
                       PanelFormatOf<float>());
  return matrix;
}

int64_t HalfMatrix::thread_elements() const { return kColumnsAtOnce * depth_; }

size_t HalfMatrix::ScratchBytes(int threads) const {
  return threads * thread_elements() * sizeof(float);
}

void HalfMatrix::Multiply(const float* a, int64_t rows, float* c,
                          const Epilogue<float>& epilogue, std::byte* scratch,
                          ThreadPool& pool) const {
  const auto multiply = [&](const ProductPart& piece, float* wide) {
    const std::byte* panels =
        panels_.get() + piece.column * depth_ * sizeof(uint16_t);
    const int64_t count = PackedElements<float>(depth_, piece.columns);
    if (type_ == ElementType::kFloat16) {
      Widen(reinterpret_cast<const Float16*>(panels), wide, count);
    } else {
      Widen(reinterpret_cast<const BFloat16*>(panels), wide, count);
    }
    ForEachRowBlock(piece, [&](int64_t row, int64_t height) {
      MultiplyRows<float>(a + row * depth_, depth_,
                          {.rows = height,
                           .columns = piece.columns,
                           .runs = 1,
                           .run_length = depth_,
                           .b = wide,
                           .c = c + row * columns_ + piece.column,
                           .c_stride = columns_,
                           .epilogue = epilogue.From(row, piece.column)});
    });
  };
  ForEachPart({1, rows, columns_, depth_}, PanelFormatOf<float>().width, pool,
              [&](const ProductPart& part, int thread) {
                const int64_t end = part.column + part.columns;
                for (ProductPart piece = part; piece.column < end;
                     piece.column += kColumnsAtOnce) {
                  piece.columns = std::min(kColumnsAtOnce, end - piece.column);
                  multiply(piece, reinterpret_cast<float*>(scratch) +
                                      thread * thread_elements());
                }
              });
}

}  // namespace tenon::cpu

#include "ops/cpu/quantized/product.h"

#include <algorithm>

#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/quantized/block_multiplier.h"
#include "ops/cpu/quantized/byte_windows.h"
#include "ops/cpu/quantized/depthwise.h"
#include "ops/cpu/quantized/winograd.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// Which matrix of A, and of B, one of the output is made from.
struct MatrixPair {
  int64_t a = 0;
  int64_t b = 0;
};

MatrixPair SourcesOf(const IntegerProduct& product, int64_t matrix) {
  MatrixPair pair, strides = {1, 1};
  for (size_t axis = product.a_batch.size(); axis-- > 0;) {
    const int64_t a = product.a_batch[axis], b = product.b_batch[axis];
    const int64_t index = matrix % std::max(a, b);
    matrix /= std::max(a, b);
    pair = {pair.a + index % a * strides.a, pair.b + index % b * strides.b};
    strides = {strides.a * a, strides.b * b};
  }
  return pair;
}

// A convolution that is not depthwise, as a GEMM of its windows.
class WindowProduct {
 public:
  explicit WindowProduct(const IntegerConv& conv)
      : layout_(conv.layout),
        multiplier_(layout_),
        windows_(conv.window, layout_.matrices * layout_.run_length,
                 {.windows = multiplier_.most_rows(),
                  .overread = -layout_.segment_length() & (kStepLength - 1),
                  .dense_lines = layout_.segment_runs > 1 &&
                                 layout_.run_length % kStepLength != 0}),
        // Where runs are whole steps, cutting a segment moves no weight.
        segment_runs_(windows_.has_dense_lines() ? layout_.segment_runs : 1),
        rows_(conv.window.images * conv.window.output_pixels()) {}

  uint64_t ScratchBytes(int threads) const {
    return SharedBytes() + threads * ThreadBytes();
  }

  void Run(ByteArray input, int32_t zero_point, const PackedWeights& filters,
           const IntegerOutput& output, std::byte* scratch,
           ThreadPool& pool) const {
    const std::span segments(reinterpret_cast<uint32_t*>(scratch),
                             layout_.runs / segment_runs_);
    for (size_t i = 0; i < segments.size(); ++i)
      segments[i] = windows_.TapOffset(i * segment_runs_);
    const auto as_float = static_cast<float>(zero_point);
    const auto multiply = [&](const ProductPart& part, int64_t groups,
                              int thread) {
      std::byte* const own = scratch + SharedBytes() + thread * ThreadBytes();
      const auto read = [&](int64_t row, std::span<const uint8_t*> starts) {
        const int64_t rows = windows_.Read(input, zero_point, row, starts,
                                           own + multiplier_.bytes());
        for (int64_t i = 0; part.matrix > 0 && i < rows; ++i)
          starts[i] += part.matrix * layout_.run_length;
        return rows;
      };
      const int64_t column = part.matrix * layout_.columns;
      multiplier_.Run(
          part,
          {segments,
           segment_runs_ * layout_.run_length,
           {&as_float, true, input.is_signed},
           read,
           groups},
          filters.From(part.matrix * layout_.matrix_bytes(), column),
          output.From(0, column), own);
    };
    ForEachGroupPart(pool, multiply);
  }

 private:
  uint64_t SharedBytes() const {
    return RoundUp(layout_.runs * sizeof(uint32_t), kAlignment);
  }
  uint64_t ThreadBytes() const {
    return multiplier_.bytes() + windows_.scratch_bytes();
  }

  // Calls `task(part, groups, thread)`. With several groups a part is some
  // whole ones, which then read the same windows.
  void ForEachGroupPart(
      ThreadPool& pool,
      FunctionRef<void(const ProductPart&, int64_t, int)> task) const {
    const int64_t filters = layout_.columns;
    if (layout_.matrices == 1 || filters == 0) {
      return ForEachPart(
          {1, rows_, filters, layout_.depth()}, layout_.config->panel_width,
          pool,
          [&](const ProductPart& part, int thread) { task(part, 1, thread); });
    }
    ForEachPart({1, rows_, layout_.matrices, layout_.depth() * filters}, 1,
                pool, [&](const ProductPart& part, int thread) {
                  task({part.column, part.row, part.rows, 0, filters},
                       part.columns, thread);
                });
  }

  const WeightLayout& layout_;
  BlockMultiplier multiplier_;
  ByteWindows windows_;
  int64_t segment_runs_;
  int64_t rows_;
};

template <typename Use>
auto WithMethod(const IntegerConv& conv, Use use) {
  const auto& [window, layout] = conv;
  if (layout.is_depthwise())
    return use(IntegerDepthwise(window, layout.matrices, layout.runs));
  if (IntegerWinograd::Suits(window, layout))
    return use(IntegerWinograd(window, layout));
  return use(WindowProduct(conv));
}

}  // namespace

uint64_t IntegerProduct::ScratchBytes(int threads) const {
  return threads * BlockMultiplier(b_layout).dense_bytes();
}

void IntegerProduct::Run(ByteArray a, const float* a_zero_points,
                         const PackedWeights& b, const IntegerOutput& output,
                         std::byte* scratch, ThreadPool& pool) const {
  const int64_t depth = b_layout.depth(), columns = b_layout.columns;
  int64_t batch = 1;
  for (size_t axis = 0; axis < a_batch.size(); ++axis) {
    batch *= a_batch[axis] == 1 ? b_batch[axis] : a_batch[axis];
  }
  const BlockMultiplier multiplier(b_layout);
  const auto multiply = [&](const ProductPart& part, int thread) {
    const MatrixPair sources = SourcesOf(*this, part.matrix);
    const int64_t first_row = sources.a * rows;
    const float* const zero_points = a_zero_points + first_row;
    const BlockMultiplier::Piece left[] = {{a.data + first_row * depth, depth}};
    const bool are_shared =
        std::count(zero_points, zero_points + rows, *zero_points) == rows;
    // The scales follow the operands' matrices, and the data the output's.
    IntegerOutput matrix = output.From(first_row, sources.b * columns);
    matrix.data = output.From(part.matrix * rows, 0).data;
    multiplier.RunDense(
        part, left, {zero_points, are_shared, a.is_signed},
        b.From(sources.b * b_layout.matrix_bytes(), sources.b * columns),
        matrix, scratch + thread * multiplier.dense_bytes());
  };
  ForEachPart({batch, rows, columns, depth}, b_layout.config->panel_width, pool,
              multiply);
}

uint64_t IntegerConv::ScratchBytes(int threads) const {
  return WithMethod(
      *this, [&](const auto& method) { return method.ScratchBytes(threads); });
}

void IntegerConv::Run(ByteArray input, float input_zero_point,
                      const PackedWeights& filters, const IntegerOutput& output,
                      std::byte* scratch, ThreadPool& pool) const {
  WithMethod(*this, [&](const auto& method) {
    method.Run(input, static_cast<int32_t>(input_zero_point), filters, output,
               scratch, pool);
  });
}

}  // namespace tenon::cpu

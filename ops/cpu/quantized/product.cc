#include "ops/cpu/quantized/product.h"

#include <algorithm>

#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/quantized/block_multiplier.h"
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

// Copies one group's channels of each window of a span, a window a row.
void GatherWindowSpan(const IntegerConv& conv, ByteArray group,
                      int32_t zero_point, const WindowSpan& span,
                      int64_t stride, uint8_t* block) {
  const int64_t channels = conv.layout.run_length;
  const int64_t all_channels = conv.layout.matrices * channels;
  const bool lines_are_dense =
      conv.layout.matrices == 1 && conv.window.axes.back().dilation == 1;
  const int64_t joined = lines_are_dense ? span.line_taps : 1;
  if (std::ssize(span.taps) < conv.layout.runs) {
    std::fill_n(block, span.count * stride, zero_point + group.flip());
  }
  for (int64_t window = 0; window < span.count; ++window, block += stride) {
    for (size_t i = 0; i < span.taps.size(); i += joined) {
      const Tap& tap = span.taps[i];
      CopyUnsigned(group.From((tap.pixel + window * span.step) * all_channels),
                   joined * channels, block + tap.index * channels);
    }
  }
}

void ConvolveDepthwise(const DepthwiseBlock& whole, WindowSpan span,
                       const IntegerOutput& output) {
  constexpr int64_t kWindows = 16;
  int32_t sums[kWindows * kSumColumns];
  for (int64_t window = 0; window < span.count; window += kWindows) {
    for (int64_t first = 0; first < whole.all_channels; first += kSumColumns) {
      DepthwiseBlock block = whole;
      block.input =
          whole.input.From(window * span.step * whole.all_channels + first);
      block.weights = whole.weights.From(first, first);
      block.channels = std::min(kSumColumns, whole.all_channels - first);
      block.windows = std::min(kWindows, span.count - window);
      SumDepthwise(block, span, sums);
      StoreSums(sums, block.windows, block.channels,
                output.From(span.output + window, first));
    }
  }
}

bool IsPointwise(const IntegerConv& conv) {
  return conv.layout.matrices == 1 &&
         std::ranges::all_of(conv.window.axes, [](const WindowAxis& axis) {
           return axis.kernel == 1 && axis.stride == 1 && axis.pad_begin == 0 &&
                  axis.output == axis.input;
         });
}

// A thread's scratch space is a multiplier's, and then a window's taps.
size_t ThreadBytes(const IntegerConv& conv) {
  return BlockMultiplier(conv.layout).bytes() +
         WindowSpanScratchBytes(conv.window, 1);
}

}  // namespace

size_t IntegerProduct::ScratchBytes(int threads) const {
  return threads * BlockMultiplier(b_layout).bytes();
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
    const auto no_gather = [](int64_t, int64_t, uint8_t*) {};
    const BlockMultiplier::Left left = {
        .values = a.From(first_row * depth),
        .is_dense = true,
        .zero_points = zero_points,
        .share_zero_point =
            std::count(zero_points, zero_points + rows, *zero_points) == rows,
        .gather = no_gather};
    // The scales follow the operands' matrices, and the data the output's.
    IntegerOutput matrix = output.From(first_row, sources.b * columns);
    matrix.data = output.From(part.matrix * rows, 0).data;
    multiplier.Run(
        part, left,
        b.From(sources.b * b_layout.matrix_bytes(), sources.b * columns),
        matrix, scratch + thread * multiplier.bytes());
  };
  ForEachPart({batch, rows, columns, depth}, b_layout.config->panel_width, pool,
              multiply);
}

size_t IntegerConv::ScratchBytes(int threads) const {
  return layout.is_depthwise() ? WindowSpanScratchBytes(window, threads)
                               : threads * ThreadBytes(*this);
}

void IntegerConv::Run(ByteArray input, float input_zero_point,
                      const PackedWeights& filters, const IntegerOutput& output,
                      std::byte* scratch, ThreadPool& pool) const {
  const auto zero_point = static_cast<int32_t>(input_zero_point);
  if (layout.is_depthwise()) {
    const DepthwiseBlock whole = {input, filters, zero_point, layout.matrices};
    return ForEachWindowSpan(window, layout.matrices, scratch, pool,
                             [&](const WindowSpan& span) {
                               ConvolveDepthwise(whole, span, output);
                             });
  }
  const BlockMultiplier multiplier(layout);
  const auto multiply = [&](const ProductPart& part, int thread) {
    std::byte* const own = scratch + thread * ThreadBytes(*this);
    Tap* const taps = reinterpret_cast<Tap*>(own + multiplier.bytes());
    const ByteArray group = input.From(part.matrix * layout.run_length);
    const int64_t stride = multiplier.stride();
    const auto gather = [&](int64_t row, int64_t rows, uint8_t* block) {
      ForEachWindowSpan(
          window, row, row + rows, taps, [&](const WindowSpan& each) {
            GatherWindowSpan(*this, group, zero_point, each, stride,
                             block + (each.output - row) * stride);
          });
    };
    const int64_t column = part.matrix * layout.columns;
    multiplier.Run(part,
                   {group, IsPointwise(*this), &input_zero_point, true, gather},
                   filters.From(part.matrix * layout.matrix_bytes(), column),
                   output.From(0, column), own);
  };
  ForEachPart({.batch = layout.matrices,
               .rows = window.images * window.output_pixels(),
               .columns = layout.columns,
               .depth = layout.depth()},
              layout.config->panel_width, pool, multiply);
}

}  // namespace tenon::cpu

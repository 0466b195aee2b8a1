// The shapes of transposed convolutions, for either place of the channel axis.

#ifndef TENON_OPS_CORE_WINDOW_TRANSPOSED_WINDOW_H_
#define TENON_OPS_CORE_WINDOW_TRANSPOSED_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/core/window/sliding_window.h"
#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// A window that slides over the output, with one stop for each input pixel.
struct TransposedWindow {
  // For images of this rank. The first version did not say that `output_shape`
  // leaves out the batch and channels, so models have it both ways.
  template <typename O>
  static TransposedWindow Of(const O& op, size_t rank) {
    const std::span<const int64_t> shape = op.output_shape;
    return {SlidingWindow::Of(op), op.output_padding,
            shape.subspan(shape.size() == rank ? 2 : 0)};
  }

  // The extent of the output before any pads are cut from it.
  Dim Reach(size_t axis, Dim input, Dim kernel) const;

  // The extent of the output.
  Result<Dim> Extent(size_t axis, Dim input, Dim kernel) const;

  // What is cut from the start, for extents that the relation has accepted.
  int64_t PadBegin(size_t axis, int64_t input, int64_t kernel) const;

  SlidingWindow sliding;
  std::span<const int64_t> output_padding;
  std::span<const int64_t> output_shape;
};

Result<Dims> ConvTransposeShape(const TransposedWindow& window, int64_t group,
                                const Dims& x, const Dims& w, const Fact* bias,
                                Channels channels);

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_WINDOW_TRANSPOSED_WINDOW_H_

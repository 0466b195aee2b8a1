// The shapes of convolutions and pools, for either place of the channel axis.

#ifndef TENON_OPS_CORE_WINDOW_SLIDING_WINDOW_H_
#define TENON_OPS_CORE_WINDOW_SLIDING_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// Every spec lists the values of `auto_pad` in this order.
enum class AutoPad : uint8_t { kNotset, kSameUpper, kSameLower, kValid };

// Where the channels are: after the batch axis, or after the spatial ones.
enum class Channels : uint8_t { kFirst, kLast };

template <typename O>
concept HasWindowGroup = requires(O op) { op.window.strides; };

// A view of the attributes that these operators share. An empty list stands for
// its default on every axis.
struct SlidingWindow {
  template <typename O>
  static SlidingWindow Of(const O& op) {
    SlidingWindow window = {.strides = op.strides, .pads = op.pads};
    if constexpr (requires { op.auto_pad; }) {
      window.auto_pad = static_cast<AutoPad>(op.auto_pad);
    }
    if constexpr (requires { op.kernel_shape; }) {
      window.kernel_shape = op.kernel_shape;
    }
    if constexpr (requires { op.dilations; }) window.dilations = op.dilations;
    if constexpr (requires { op.ceil_mode; }) window.ceil_mode = op.ceil_mode;
    return window;
  }

  // For an operator that has them in the group `window`.
  template <HasWindowGroup O>
  static SlidingWindow Of(const O& op) {
    return Of(op.window);
  }

  template <HasWindowGroup O>
  O CopyTo(O op) const {
    op.window = CopyTo(op.window);
    return op;
  }

  // `op`, with these attributes.
  template <typename O>
  O CopyTo(O op) const {
    if constexpr (requires { op.auto_pad; }) {
      op.auto_pad = static_cast<O::AutoPad>(auto_pad);
    }
    op.kernel_shape.assign(kernel_shape.begin(), kernel_shape.end());
    op.strides.assign(strides.begin(), strides.end());
    op.dilations.assign(dilations.begin(), dilations.end());
    op.pads.assign(pads.begin(), pads.end());
    if constexpr (requires { op.ceil_mode; }) op.ceil_mode = ceil_mode;
    return op;
  }

  bool keeps_size() const {
    return auto_pad == AutoPad::kSameUpper || auto_pad == AutoPad::kSameLower;
  }
  int64_t stride(size_t axis) const {
    return strides.empty() ? 1 : strides[axis];
  }
  int64_t dilation(size_t axis) const {
    return dilations.empty() ? 1 : dilations[axis];
  }
  int64_t pad_begin(size_t axis) const { return pads.empty() ? 0 : pads[axis]; }
  int64_t pad_end(size_t axis) const {
    return pads.empty() ? 0 : pads[pads.size() / 2 + axis];
  }

  AutoPad auto_pad = AutoPad::kNotset;
  std::span<const int64_t> kernel_shape;
  std::span<const int64_t> strides;
  std::span<const int64_t> dilations;
  std::span<const int64_t> pads;
  bool ceil_mode = false;
};

inline size_t ChannelAxis(const Dims& x, Channels channels) {
  return channels == Channels::kFirst ? 1 : x.size() - 1;
}
inline size_t FirstSpatialAxis(Channels channels) {
  return channels == Channels::kFirst ? 2 : 1;
}

// An attribute that is empty, or has `length` values small enough to keep all
// arithmetic on positions within 64 bits.
Status CheckWindowList(std::string_view name, std::span<const int64_t> values,
                       size_t length);

// The window's attributes, for images with this many spatial axes.
Status CheckWindow(const SlidingWindow& window, size_t axes);

// The kernel's extents in weights that go with `x`. Checks the window too.
Result<Dims> KernelOfWeights(const SlidingWindow& window, const Dims& x,
                             const Dims& w);

// The weights, if a kernel can pack them when it is created. They are constant,
// and not such as the relation will refuse once it knows the input's shape.
inline const Tensor* PackableFilters(const Fact& w, int64_t groups) {
  const bool suits = w.constant && w.constant->rank() >= 3 &&
                     w.constant->size() > 0 &&
                     w.constant->shape()[0] % groups == 0;
  return suits ? &*w.constant : nullptr;
}

// `bias` is null or of rank 1.
Status CheckBias(const Fact* bias, Dim filters);

// `x` has a rank of 3 or more. An axis that no window fits comes out empty.
Result<Dims> PoolShape(const SlidingWindow& window, const Dims& x,
                       Channels channels);

// The same for Col2Im's blocks in channel-first images, which they must fit.
Result<Dims> BlockGridShape(const SlidingWindow& window, const Dims& x);

// The shape of `x`, with an extent of 1 for every axis after the second.
Dims GlobalPoolShape(const Dims& x);

Result<Dims> ConvShape(const SlidingWindow& window, int64_t group,
                       const Dims& x, const Dims& w, const Fact* bias,
                       Channels channels);

}  // namespace tenon::ops

#endif  // TENON_OPS_CORE_WINDOW_SLIDING_WINDOW_H_

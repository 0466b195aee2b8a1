// The float32 kernel for convolutions whose groups are narrower than half a
// vector, as in ResNeXt, or a depthwise one with a channel multiplier. A vector
// holds the filters of several groups, and a shuffle brings each its channel.

#ifndef TENON_OPS_CPU_CONV_SMALL_GROUPS_H_
#define TENON_OPS_CPU_CONV_SMALL_GROUPS_H_

#include <algorithm>
#include <cstdint>

#include "ops/cpu/conv/conv_operands.h"
#include "ops/cpu/conv/window.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

struct SmallGroups {
  // The kernel is for shapes where this is at least 2.
  int64_t groups_per_vector() const {
    return std::min(
        shape.groups,
        lanes / std::max<int64_t>({shape.filters, shape.channels, 1}));
  }

  // The weights are packed as [vectors, taps, channels, lanes]. One element
  // follows, which is 1 if all are finite.
  int64_t packed_elements() const {
    return CeilDiv(shape.groups, groups_per_vector()) * shape.taps *
               shape.channels * lanes +
           1;
  }
  void Pack(const float* weights, float* packed) const;

  void Convolve(const ConvOperands<float>& operands,
                const WindowSpan& span) const;

  FilterShape shape;
  int64_t lanes;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_SMALL_GROUPS_H_

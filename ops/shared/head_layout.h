// Finds one head's vector for one token, in either of the two layouts that the
// attention operators take.

#ifndef TENON_OPS_SHARED_HEAD_LAYOUT_H_
#define TENON_OPS_SHARED_HEAD_LAYOUT_H_

#include <cstdint>
#include <span>

#include "ops/shared/host_device.h"
#include "runtime/base/shape.h"

namespace tenon {

// In elements. Zero repeats a vector.
struct HeadStrides {
  // Of a tensor of rank 4 or less, whose axes of one element repeat.
  static HeadStrides Broadcasting(const Shape& given) {
    Shape shape(4 - given.size(), 1);
    shape.append(given);
    const Shape strides = Strides(shape);
    const auto stride = [&](size_t axis) {
      return shape[axis] == 1 ? 0 : strides[axis];
    };
    return {stride(0), stride(1), stride(2)};
  }

  TENON_HOST_DEVICE int64_t Offset(int64_t sample, int64_t head,
                                   int64_t token) const {
    return sample * per_sample + head * per_head + token * per_token;
  }

  int64_t per_sample = 0;
  int64_t per_head = 0;
  int64_t per_token = 0;
};

struct HeadLayout : HeadStrides {
  // Of [batch, heads, length, size], or else of [batch, length, heads * size],
  // for which `heads` must be given.
  static HeadLayout Of(const Shape& shape, int64_t heads = 0) {
    const Shape strides = Strides(shape);
    if (shape.size() == 4) {
      return {{strides[0], strides[1], strides[2]},
              shape[0],
              shape[1],
              shape[2],
              shape[3]};
    }
    const int64_t size = shape[2] / heads;
    return {{strides[0], size, strides[1]}, shape[0], heads, shape[1], size};
  }

  // Of a tensor of rank 2 to 4 that `order` takes to the last axes of [batch,
  // heads, length, size]. Its axes of one element repeat.
  static HeadLayout Permuted(const Shape& shape,
                             std::span<const int64_t> order) {
    const Shape dense = Strides(shape);
    Shape extents(4 - shape.size(), 1), strides(4 - shape.size(), 0);
    for (const int64_t axis : order) {
      extents.push_back(shape[axis]);
      strides.push_back(shape[axis] == 1 ? 0 : dense[axis]);
    }
    return {{strides[0], strides[1], strides[2]},
            extents[0],
            extents[1],
            extents[2],
            extents[3]};
  }

  int64_t batch = 0;
  int64_t heads = 0;
  int64_t length = 0;
  int64_t size = 0;
};

// Each head of k and v serves an equal run of the heads of q.
struct AttentionShape {
  HeadLayout q;
  HeadLayout k;
  HeadLayout v;
  HeadLayout y;
};

// How far the scores have got when they are reported.
enum class ScoreStage : uint8_t { kScaled, kCapped, kMasked, kNormalized };

}  // namespace tenon

#endif  // TENON_OPS_SHARED_HEAD_LAYOUT_H_

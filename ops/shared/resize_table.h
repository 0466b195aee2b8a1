// For each output pixel along one axis of a resize, the input pixels that it is
// made of.

#ifndef TENON_OPS_SHARED_RESIZE_TABLE_H_
#define TENON_OPS_SHARED_RESIZE_TABLE_H_

#include <cstdint>
#include <span>

#include "ops/shared/filter.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"

namespace tenon {

struct ResizeFilter {
  Filter filter;
  // Widens the filter by this factor, against aliasing. At least 1.
  double stretch = 1;
  // What becomes of weights beyond the input. If they are not dropped, they go
  // to the pixel at its edge. Either way the weights sum to 1.
  bool drops_outside = false;
};

class ResizeTable {
 public:
  // Both extents are positive. `position` places an output pixel on the input,
  // where pixels are at the whole numbers, or within a pixel of it. For the
  // nearest filter it gives a whole number.
  static Result<ResizeTable> Make(int64_t input, int64_t output,
                                  const ResizeFilter& filter,
                                  FunctionRef<double(int64_t)> position);

  int64_t input() const { return input_; }
  int64_t output() const { return output_; }

  // The first input pixel of each output pixel.
  const int64_t* firsts() const { return firsts_.data<int64_t>(); }

  // Of that pixel and those after it. The first and last are not zero, so that
  // an infinity spreads no farther than it must. Not for the nearest filter.
  std::span<const double> weights(int64_t pixel) const {
    const int64_t* bounds = bounds_.data<int64_t>() + pixel;
    return {weights_.data<double>() + bounds[0],
            static_cast<size_t>(bounds[1] - bounds[0])};
  }

  // For a device that keeps the table in memory of its own. Pixel i has the
  // weights from bounds[i] to bounds[i + 1]. Both have no type for the nearest
  // filter.
  const Tensor& all_bounds() const { return bounds_; }
  const Tensor& all_weights() const { return weights_; }

 private:
  Status Weigh(const ResizeFilter& filter,
               FunctionRef<double(int64_t)> position);

  int64_t input_ = 0;
  int64_t output_ = 0;
  // Tensors rather than vectors, since a model can ask for any size.
  Tensor firsts_;
  Tensor bounds_;
  Tensor weights_;
};

struct ResizedAxis {
  size_t axis;
  ResizeTable table;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_RESIZE_TABLE_H_

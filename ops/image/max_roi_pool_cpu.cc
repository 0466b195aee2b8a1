#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/image/max_roi_pool_op.h"
#include "ops/image/pixel_bins.h"

namespace tenon::ops {

template <typename T>
class MaxRoiPoolCpu {
 public:
  Status Run(const Call<MaxRoiPoolOp>& call) const {
    const Shape& x = call.in.x.shape();
    const int64_t regions = call.in.rois.shape()[0];
    for (int64_t region = 0; region < regions; ++region) {
      const double image = call.in.rois.data<T>()[5 * region];
      if (!(image >= 0 && image < x[0])) {
        return Invalid("batch index ", image, " is out of range for ", x);
      }
    }
    call.pool.ForEach(regions, [&](int64_t region, int /*thread*/) {
      PoolRegion(call, region);
    });
    return Ok();
  }

 private:
  static void PoolRegion(const Call<MaxRoiPoolOp>& call, int64_t region) {
    const Shape& x = call.in.x.shape();
    const Shape& y = call.out.y.shape();
    const T* roi = call.in.rois.data<T>() + 5 * region;
    const T scale = call.op.spatial_scale;
    const RegionSide<T> rows(roi[2] * scale, roi[4] * scale, y[2], x[2]);
    const RegionSide<T> columns(roi[1] * scale, roi[3] * scale, y[3], x[3]);
    const int64_t pixels = x[2] * x[3];
    const int64_t bins = y[2] * y[3];
    const T* image =
        call.in.x.data<T>() + static_cast<int64_t>(roi[0]) * x[1] * pixels;
    T* pooled = call.out.y.mutable_data<T>() + region * x[1] * bins;
    for (int64_t i = 0; i < y[2]; ++i) {
      const PixelRange row = rows[i];
      for (int64_t j = 0; j < y[3]; ++j, ++pooled) {
        const PixelRange column = columns[j];
        for (int64_t c = 0; c < x[1]; ++c) {
          pooled[c * bins] = MaxOfBin(row, column, image + c * pixels, x[3]);
        }
      }
    }
  }
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/image/max_roi_pool_op.h"
#include "ops/image/pixel_bins.h"

namespace tenon::ops {

template <typename T>
struct MaxRoiPoolCuda {
  Status Run(const Call<MaxRoiPoolOp>& call) const {
    const Shape& shape = call.in.x.shape();
    const int64_t images = shape[0], channels = shape[1], height = shape[2],
                  width = shape[3];
    const int64_t down = call.op.pooled_shape[0],
                  across = call.op.pooled_shape[1];
    const T scale = call.op.spatial_scale;
    const T *const x = call.in.x.data<T>(), *const rois =
                                                call.in.rois.data<T>();
    T* const y = call.out.y.mutable_data<T>();
    const cuda::Faults faults = cuda::FaultsOf(call);
    const std::string_view refusal = "a batch index is out of range";
    return cuda::ForEach(
        call.stream, call.out.y.size(), [=] __device__(int64_t i) {
          const int64_t plane = i / across / down;
          const T* const roi = rois + plane / channels * 5;
          if (!(roi[0] >= 0 && static_cast<double>(roi[0]) < images))
            return faults.Refuse(refusal);
          const RegionSide<T> rows(roi[2] * scale, roi[4] * scale, down,
                                   height),
              columns(roi[1] * scale, roi[3] * scale, across, width);
          const int64_t source =
              static_cast<int64_t>(roi[0]) * channels + plane % channels;
          y[i] = MaxOfBin(rows[i / across % down], columns[i % across],
                          x + source * height * width, width);
        });
  }
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/sampler.h"
#include "ops/image/region_bins.h"
#include "ops/image/roi_align_op.h"

namespace tenon::ops {

template <typename T>
struct RoiAlignCuda {
  // A thread takes one bin of a few channels.
  template <bool kMean>
  static Status Pool(const Call<RoiAlignOp>& call) {
    using cuda::kChannelsOfThread;
    const Shape& shape = call.in.x.shape();
    const BinnedAxis rows(call.op, shape[2], call.op.output_height),
        columns(call.op, shape[3], call.op.output_width);
    const int64_t images = shape[0], channels = shape[1],
                  pixels = shape[2] * shape[3];
    const int64_t bins = rows.bins * columns.bins,
                  runs = CeilDiv(channels, kChannelsOfThread);
    const T *const x = call.in.x.data<T>(), *const boxes =
                                                call.in.rois.data<T>();
    const int64_t* const indices = call.in.batch_indices.data<int64_t>();
    T* const y = call.out.y.mutable_data<T>();
    const cuda::Faults faults = cuda::FaultsOf(call);
    return cuda::ForEach(
        call.stream, call.in.batch_indices.size() * runs * bins,
        [=] __device__(int64_t i) {
          const int64_t bin = i % bins, region = i / bins / runs,
                        image = indices[region];
          const int64_t first = i / bins % runs * kChannelsOfThread;
          if (image < 0 || image >= images)
            return faults.Report(cuda::Fault::Kind::kIndex, image, images);
          const T *const box = boxes + 4 * region, *const planes =
                                                       x + (image * channels +
                                                            first) *
                                                               pixels;
          BinPool<kMean> pools[kChannelsOfThread];
          double across = 1, added = 0;
          const double down = rows.ForEachSample(
              box[1], box[3], bin / columns.bins, [&](AxisSample row) {
                across = columns.ForEachSample(
                    box[0], box[2], bin % columns.bins, [&](AxisSample column) {
                      ++added;
#pragma unroll
                      for (int c = 0; c < kChannelsOfThread; ++c) {
                        if (first + c < channels)
                          pools[c].Add(row, column, planes + c * pixels,
                                       columns.extent);
                      }
                    });
              });
#pragma unroll
          for (int c = 0; c < kChannelsOfThread; ++c) {
            if (first + c < channels)
              y[(region * channels + first + c) * bins + bin] =
                  pools[c].Finish(added, down * across);
          }
        });
  }

  Status Run(const Call<RoiAlignOp>& call) const {
    return call.op.mode == RoiAlignOp::Mode::kAvg ? Pool<true>(call)
                                                  : Pool<false>(call);
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <optional>
#include <span>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/copy/transpose_tile.h"
#include "ops/cpu/resample/blend_pixels.h"
#include "ops/image/region_bins.h"
#include "ops/image/roi_align_op.h"

namespace tenon::ops {
namespace {

// One bin along one axis.
struct AxisBin {
  std::span<const AxisSample> samples;
  double count;  // With those that are off the image.
};

// The bytes that Cut needs.
Result<size_t> TableBytes(const BinnedAxis& axis) {
  TENON_ASSIGN(
      const size_t samples,
      CheckedBytes(ElementType::kUint8,
                   {axis.bins, axis.most_samples(), sizeof(AxisSample)}));
  return samples + axis.bins * sizeof(AxisBin);
}

template <typename T>
std::span<const AxisBin> Cut(const BinnedAxis& axis, T from, T to,
                             std::byte* scratch) {
  AxisBin* const table = reinterpret_cast<AxisBin*>(scratch);
  AxisSample* end = reinterpret_cast<AxisSample*>(table + axis.bins);
  for (int64_t bin = 0; bin < axis.bins; ++bin) {
    AxisSample* const begin = end;
    const double count = axis.ForEachSample(
        from, to, bin, [&](AxisSample sample) { *end++ = sample; });
    table[bin] = {{begin, end}, count};
  }
  return {table, static_cast<size_t>(axis.bins)};
}

template <bool kMean, typename T>
T PoolBin(const AxisBin& rows, const AxisBin& columns, const T* plane,
          int64_t width) {
  BinPool<kMean> pool;
  for (const AxisSample& y : rows.samples) {
    for (const AxisSample& x : columns.samples) pool.Add(y, x, plane, width);
  }
  return pool.Finish(rows.samples.size() * columns.samples.size(),
                     rows.count * columns.count);
}

// The mean of a bin for all channels of a channel-last image.
void AverageBin(const AxisBin& rows, const AxisBin& columns, const float* image,
                int64_t width, int64_t channels, float* means) {
  constexpr size_t kBatch = 64;
  WeightedPixel pixels[kBatch];
  size_t count = 0;
  const float* sums = nullptr;
  const auto flush = [&] {
    cpu::BlendPixels({pixels, count}, image, channels, sums, means);
    sums = means;
    count = 0;
  };
  const double share = 1 / (rows.count * columns.count);
  for (const AxisSample& y : rows.samples) {
    const double upper = y.low_weight * share, lower = y.high_weight * share;
    for (const AxisSample& x : columns.samples) {
      if (count == kBatch) flush();
      pixels[count++] = {y.low * width + x.low, upper * x.low_weight};
      pixels[count++] = {y.low * width + x.high, upper * x.high_weight};
      pixels[count++] = {y.high * width + x.low, lower * x.low_weight};
      pixels[count++] = {y.high * width + x.high, lower * x.high_weight};
    }
  }
  flush();
}

// Whether vectors along the channels repay a channel-last copy of the images.
bool GainsByChannelLast(const Call<RoiAlignOp>& call) {
  constexpr int64_t kFewestChannels = 8, kCopiesPerOutput = 32;
  const Tensor& x = call.in.x;
  return x.type() == ElementType::kFloat32 &&
         call.op.mode == RoiAlignOp::Mode::kAvg &&
         x.shape()[1] >= kFewestChannels &&
         call.out.y.size() >= x.size() / kCopiesPerOutput;
}

}  // namespace

template <typename T>
class RoiAlignCpu {
 public:
  // Each thread has a table of rows, and then one of columns. With a
  // channel-last copy of X, which comes after all those, it also has one
  // region's channel-last result.
  struct Plan {
    BinnedAxis rows;
    BinnedAxis columns;
    uint64_t rows_bytes;
    uint64_t tables_bytes;
    uint64_t thread_bytes;
    std::optional<cpu::Transposition> to_channel_last;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<RoiAlignOp>& call) const {
    const Shape& x = call.in.x.shape();
    Plan plan = {{call.op, x[2], call.op.output_height},
                 {call.op, x[3], call.op.output_width}};
    TENON_ASSIGN(plan.rows_bytes, TableBytes(plan.rows));
    TENON_ASSIGN(const uint64_t columns_bytes, TableBytes(plan.columns));
    plan.tables_bytes = RoundUp(plan.rows_bytes + columns_bytes, kAlignment);
    int64_t bytes = plan.tables_bytes;
    if (GainsByChannelLast(call)) {
      plan.to_channel_last.emplace(x, Shape{0, 2, 3, 1}, sizeof(float));
      bytes += RoundUp(call.out.y.bytes() / call.out.y.shape()[0], kAlignment);
    }
    plan.thread_bytes = bytes;
    TENON_ASSIGN(
        plan.scratch_bytes,
        CheckedBytes(ElementType::kUint8, {call.pool.threads(), bytes}));
    if (plan.to_channel_last) plan.scratch_bytes += call.in.x.bytes();
    return plan;
  }

  Status Run(const Call<RoiAlignOp>& call, const Plan& plan) const {
    const Shape& x = call.in.x.shape();
    for (const int64_t image : call.in.batch_indices.values<int64_t>()) {
      if (image < 0 || image >= x[0]) {
        return Invalid("batch index ", image, " is out of range for ", x);
      }
    }
    if constexpr (std::is_same_v<T, float>) {
      if (plan.to_channel_last) return RunChannelLast(call, plan);
    }
    constexpr int64_t kTaskChannels = 32;
    const int64_t parts = CeilDiv(x[1], kTaskChannels);
    call.pool.ForEach(call.in.batch_indices.size() * parts,
                      [&](int64_t task, int thread) {
                        const int64_t first = task % parts * kTaskChannels;
                        PoolRegion(call, plan, task / parts, first,
                                   std::min(first + kTaskChannels, x[1]),
                                   call.scratch + thread * plan.thread_bytes);
                      });
    return Ok();
  }

 private:
  static Status RunChannelLast(const Call<RoiAlignOp>& call, const Plan& plan) {
    const Shape& x = call.in.x.shape();
    const int64_t channels = x[1], bins = plan.rows.bins * plan.columns.bins;
    auto* const images = reinterpret_cast<float*>(
        call.scratch + call.pool.threads() * plan.thread_bytes);
    plan.to_channel_last->Run(call.in.x.raw(), images, call.pool);
    const auto pool_region = [&](int64_t region, int thread) {
      std::byte* const scratch = call.scratch + thread * plan.thread_bytes;
      const float* box = call.in.rois.data<float>() + 4 * region;
      const auto rows = Cut(plan.rows, box[1], box[3], scratch);
      const auto columns =
          Cut(plan.columns, box[0], box[2], scratch + plan.rows_bytes);
      const float* image =
          images +
          call.in.batch_indices.data<int64_t>()[region] * Product(x.slice(1));
      auto* means = reinterpret_cast<float*>(scratch + plan.tables_bytes);
      for (const AxisBin& row : rows) {
        for (const AxisBin& column : columns) {
          AverageBin(row, column, image, x[3], channels, means);
          means += channels;
        }
      }
      cpu::TransposeWords({.source = scratch + plan.tables_bytes,
                           .target = call.out.y.mutable_raw() +
                                     region * channels * bins * sizeof(float),
                           .source_stride = channels,
                           .target_stride = bins,
                           .rows = bins,
                           .columns = channels});
    };
    call.pool.ForEach(call.in.batch_indices.size(), pool_region);
    return Ok();
  }

  // Channels [begin, end) of one region.
  static void PoolRegion(const Call<RoiAlignOp>& call, const Plan& plan,
                         int64_t region, int64_t begin, int64_t end,
                         std::byte* scratch) {
    const Shape& x = call.in.x.shape();
    const T* box = call.in.rois.data<T>() + 4 * region;
    const auto rows = Cut(plan.rows, box[1], box[3], scratch);
    const auto columns =
        Cut(plan.columns, box[0], box[2], scratch + plan.rows_bytes);
    const int64_t image = call.in.batch_indices.data<int64_t>()[region];
    T* y = call.out.y.mutable_data<T>() +
           (region * x[1] + begin) * rows.size() * columns.size();
    for (int64_t channel = begin; channel < end; ++channel) {
      const T* plane =
          call.in.x.data<T>() + (image * x[1] + channel) * x[2] * x[3];
      for (const AxisBin& row : rows) {
        for (const AxisBin& column : columns) {
          *y++ = call.op.mode == RoiAlignOp::Mode::kAvg
                     ? PoolBin<true>(row, column, plane, x[3])
                     : PoolBin<false>(row, column, plane, x[3]);
        }
      }
    }
  }
};

}  // namespace tenon::ops

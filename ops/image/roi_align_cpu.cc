#include <algorithm>
#include <cmath>
#include <span>

#include "ops/core/kernel.h"
#include "ops/image/roi_align_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {
namespace {

// A place between two pixels of one axis.
struct AxisSample {
  int64_t low;
  int64_t high;
  double low_weight;
  double high_weight;
};

// One bin along one axis. Samples more than a pixel off the image are zero, and
// are not listed, so the work is bounded however large a region is.
struct AxisBin {
  std::span<const AxisSample> samples;
  double count;  // With those that are not listed.
};

struct BinnedAxis {
  // Adaptive samples are over half a pixel apart.
  int64_t most_samples() const { return ratio > 0 ? ratio : 2 * extent + 5; }

  // The bytes that Cut needs.
  Result<size_t> TableBytes() const {
    TENON_ASSIGN(const size_t samples,
                 CheckedBytes(ElementType::kUint8,
                              {bins, most_samples(), sizeof(AxisSample)}));
    return samples + bins * sizeof(AxisBin);
  }

  // Only for a position within a pixel of the image.
  AxisSample SampleAt(double position) const {
    position = std::clamp<double>(position, 0, extent - 1);
    const auto low = static_cast<int64_t>(position);
    return {low, std::min(low + 1, extent - 1), 1 - (position - low),
            position - low};
  }

  AxisBin Sample(double start, double size, AxisSample* storage) const {
    const double count = ratio > 0 ? ratio : std::ceil(size);
    if (!(count >= 1) || extent == 0) return {{}, 1};
    const double step = size / count;
    const double first =
        ratio > 0 ? 0 : std::max(std::floor((-1 - start) / step - 0.5), 0.0);
    size_t listed = 0;
    for (int64_t i = 0; i < most_samples() && first + i < count; ++i) {
      const double position = start + (first + i + 0.5) * step;
      if (position >= -1 && position <= extent) {
        storage[listed++] = SampleAt(position);
      }
    }
    return {{storage, listed}, count};
  }

  std::span<const AxisBin> Cut(double start, double bin_size,
                               std::byte* scratch) const {
    AxisBin* const table = reinterpret_cast<AxisBin*>(scratch);
    AxisSample* storage = reinterpret_cast<AxisSample*>(table + bins);
    for (int64_t bin = 0; bin < bins; ++bin) {
      table[bin] = Sample(start + bin * bin_size, bin_size, storage);
      storage += table[bin].samples.size();
    }
    return {table, static_cast<size_t>(bins)};
  }

  int64_t extent;
  int64_t bins;
  int64_t ratio;
};

// Calls `visit` with the four weighted terms of each listed sample.
template <typename T, typename Visit>
void ForEachSample(const AxisBin& rows, const AxisBin& columns, const T* plane,
                   int64_t width, Visit visit) {
  for (const AxisSample& y : rows.samples) {
    const T* upper = plane + y.low * width;
    const T* lower = plane + y.high * width;
    for (const AxisSample& x : columns.samples) {
      visit(y.low_weight * x.low_weight * upper[x.low],
            y.low_weight * x.high_weight * upper[x.high],
            y.high_weight * x.low_weight * lower[x.low],
            y.high_weight * x.high_weight * lower[x.high]);
    }
  }
}

template <typename T>
T MeanOfBin(const AxisBin& rows, const AxisBin& columns, const T* plane,
            int64_t width) {
  double sum = 0;
  ForEachSample(rows, columns, plane, width,
                [&](double a, double b, double c, double d) {
                  sum += (a + b) + (c + d);
                });
  return sum / (rows.count * columns.count);
}

template <typename T>
T MaxOfBin(const AxisBin& rows, const AxisBin& columns, const T* plane,
           int64_t width) {
  constexpr auto kMax = MaxKeepingNan();
  const bool is_inside = rows.samples.size() == rows.count &&
                         columns.samples.size() == columns.count;
  double maximum = is_inside ? kLowest<double> : 0;
  ForEachSample(rows, columns, plane, width,
                [&](double a, double b, double c, double d) {
                  maximum = kMax(maximum, kMax(kMax(a, b), kMax(c, d)));
                });
  return maximum;
}

}  // namespace

template <typename T>
class RoiAlignCpu {
 public:
  // Each thread has a table of rows, and then one of columns.
  struct Plan {
    BinnedAxis rows;
    BinnedAxis columns;
    size_t rows_bytes;
    size_t thread_bytes;
    size_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<RoiAlignOp>& call) const {
    const Shape& x = call.in.x.shape();
    Plan plan = {{x[2], call.op.output_height, call.op.sampling_ratio},
                 {x[3], call.op.output_width, call.op.sampling_ratio}};
    TENON_ASSIGN(plan.rows_bytes, plan.rows.TableBytes());
    TENON_ASSIGN(const size_t columns_bytes, plan.columns.TableBytes());
    const int64_t bytes = RoundUp(plan.rows_bytes + columns_bytes, kAlignment);
    plan.thread_bytes = bytes;
    TENON_ASSIGN(
        plan.scratch_bytes,
        CheckedBytes(ElementType::kUint8, {call.pool.threads(), bytes}));
    return plan;
  }

  Status Run(const Call<RoiAlignOp>& call, const Plan& plan) const {
    const Shape& x = call.in.x.shape();
    for (const int64_t image : call.in.batch_indices.values<int64_t>()) {
      if (image < 0 || image >= x[0]) {
        return Invalid("batch index ", image, " is out of range for ", x);
      }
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
  // In T, since the rounding of a bin's size decides its number of samples.
  static std::span<const AxisBin> Cut(const RoiAlignOp& op,
                                      const BinnedAxis& axis, T from, T to,
                                      std::byte* scratch) {
    const bool shifts = op.coordinate_transformation_mode ==
                        RoiAlignOp::CoordinateTransformationMode::kHalfPixel;
    const T shift = shifts ? 0.5 : 0;
    const T start = from * op.spatial_scale - shift;
    T size = (to * op.spatial_scale - shift) - start;
    if (!shifts) size = std::max<T>(size, 1);
    return axis.Cut(start, size / axis.bins, scratch);
  }

  // Channels [begin, end) of one region.
  static void PoolRegion(const Call<RoiAlignOp>& call, const Plan& plan,
                         int64_t region, int64_t begin, int64_t end,
                         std::byte* scratch) {
    const Shape& x = call.in.x.shape();
    const T* box = call.in.rois.data<T>() + 4 * region;
    const auto rows = Cut(call.op, plan.rows, box[1], box[3], scratch);
    const auto columns =
        Cut(call.op, plan.columns, box[0], box[2], scratch + plan.rows_bytes);
    const int64_t image = call.in.batch_indices.data<int64_t>()[region];
    T* y = call.out.y.mutable_data<T>() +
           (region * x[1] + begin) * rows.size() * columns.size();
    for (int64_t channel = begin; channel < end; ++channel) {
      const T* plane =
          call.in.x.data<T>() + (image * x[1] + channel) * x[2] * x[3];
      for (const AxisBin& row : rows) {
        for (const AxisBin& column : columns) {
          *y++ = call.op.mode == RoiAlignOp::Mode::kAvg
                     ? MeanOfBin(row, column, plane, x[3])
                     : MaxOfBin(row, column, plane, x[3]);
        }
      }
    }
  }
};

}  // namespace tenon::ops

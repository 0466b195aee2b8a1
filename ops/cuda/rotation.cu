#include "ops/cuda/rotation.h"

#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::cuda {
namespace {

// Negative if it is out of range.
template <typename T>
__device__ int64_t CacheRow(const Rotation<T>& rotation, int64_t sample,
                            int64_t token) {
  const int64_t place = rotation.places.Offset(sample, 0, token);
  if (rotation.positions == nullptr) return place;
  const int64_t position = static_cast<uint64_t>(rotation.positions[place]) +
                           (rotation.counts_up ? token : 0);
  if (position >= 0 || rotation.allows_negative)
    return rotation.faults.Resolve(position, rotation.cache_rows);
  rotation.faults.Report(Fault::Kind::kIndex, position, rotation.cache_rows);
  return -1;
}

template <typename T>
__global__ void RotateKernel(const __grid_constant__ Rotation<T> rotation,
                             const T* x, T* y) {
  const HeadLayout& heads = rotation.heads;
  const int64_t vector = ThreadInGrid() / heads.size,
                i = ThreadInGrid() % heads.size;
  const int64_t head = vector % heads.heads,
                token = vector / heads.heads % heads.length,
                sample = vector / heads.heads / heads.length;
  if (sample >= heads.batch) return;
  const int64_t at = heads.Offset(sample, head, token) + i,
                row = CacheRow(rotation, sample, token);
  if (i >= 2 * rotation.pairs || row < 0) {
    y[at] = x[at];
    return;
  }
  const bool is_second =
      rotation.interleaved ? i % 2 == 1 : i >= rotation.pairs;
  const int64_t gap = rotation.interleaved ? 1 : rotation.pairs;
  const int64_t angle =
      row * rotation.row_length +
      (rotation.interleaved ? i / 2 : i - (is_second ? gap : 0));
  const Wide<T> partner = is_second ? Widen(x[at - gap]) : -Widen(x[at + gap]);
  y[at] = Narrow<T>(Widen(rotation.cosines[angle]) * Widen(x[at]) +
                    Widen(rotation.sines[angle]) * partner);
}

}  // namespace

template <typename T>
Status Rotation<T>::Run(const T* x, T* y, Stream& stream) const {
  return Launch(
      stream, RotateKernel<T>,
      CeilDiv(heads.batch * heads.heads * heads.length * heads.size, kBlock),
      *this, x, y);
}

template struct Rotation<Float16>;
template struct Rotation<BFloat16>;
template struct Rotation<float>;
template struct Rotation<double>;

}  // namespace tenon::cuda

#include "ops/cpu/copy/strided_copy.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ops/cpu/copy/dense_copy.h"
#include "ops/cpu/elementwise/element_size.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

template <int64_t kSize>
void CopyRun(const std::byte* __restrict source, int64_t source_step,
             std::byte* __restrict target, int64_t target_step, int64_t count) {
  if (source_step == kSize && target_step == kSize) {
    CopyBytes(target, source, count * kSize);
  } else if (source_step == 0 && target_step == kSize) {
    // With constant steps, the compiler vectorises the loop. But memcpy has
    // wider vectors, so it repeats the start of a long run.
    const int64_t start = std::min(count, 8192 / kSize);
    for (int64_t i = 0; i < start; ++i)
      std::memcpy(target + i * kSize, source, kSize);
    for (int64_t i = start; i < count; i += start)
      std::memcpy(target + i * kSize, target,
                  std::min(start, count - i) * kSize);
  } else {
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(target + i * target_step, source + i * source_step, kSize);
    }
  }
}

}  // namespace

StridedCopy::StridedCopy(std::span<const int64_t> shape,
                         std::span<const int64_t> source_strides,
                         std::span<const int64_t> target_strides,
                         size_t element_size)
    : element_size_(static_cast<int64_t>(element_size)) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    nest_.Append({shape[axis],
                  {source_strides[axis] * element_size_,
                   target_strides[axis] * element_size_}});
  }
  // A very short run moves as one larger element, without a call to memcpy.
  const Loop inner = nest_.loop(0);
  const int64_t run_size = inner.extent * element_size_;
  if (inner.strides == Offsets{element_size_, element_size_} &&
      run_size <= kMaxElementSize &&
      std::has_single_bit(static_cast<uint64_t>(run_size))) {
    nest_.Take(0);
    element_size_ = run_size;
  }
}

StridedCopy::StridedCopy(std::span<const int64_t> shape,
                         std::span<const int64_t> source_strides,
                         size_t element_size)
    : StridedCopy(shape, source_strides, Strides(shape), element_size) {}

void StridedCopy::Run(const void* source, void* target,
                      ThreadPool& pool) const {
  const auto* from = static_cast<const std::byte*>(source);
  auto* to = static_cast<std::byte*>(target);
  const Offsets steps = nest_.loop(0).strides;
  pool.ForEachRange(
      nest_.steps(), kCheapGrain, [&](int64_t begin, int64_t end) {
        WithElementSize(element_size_, [&](auto size) {
          nest_.ForEachRun(
              begin, end, [=](int64_t /*position*/, int64_t count, Offsets at) {
                CopyRun<decltype(size)::value>(from + at[0], steps[0],
                                               to + at[1], steps[1], count);
              });
        });
      });
}

}  // namespace tenon::cpu

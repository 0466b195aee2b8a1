#include <cstring>

#include "ops/cuda/copies.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::cuda {
namespace {

template <typename W>
Status CopyWords(const Nest& nest, const std::byte* source, std::byte* target,
                 Stream& stream) {
  TENON_TRY(nest.Check());
  return ForEach(stream, nest.steps(), [=] __device__(int64_t i) {
    const Offsets at = nest.At(i);
    *reinterpret_cast<W*>(target + at[1]) =
        *reinterpret_cast<const W*>(source + at[0]);
  });
}

template <typename W>
Status FillWords(const void* value, void* target, int64_t count,
                 Stream& stream) {
  W word;
  std::memcpy(&word, value, sizeof word);
  return ForEach(stream, count, [=] __device__(int64_t i) {
    static_cast<W*>(target)[i] = word;
  });
}

}  // namespace

StridedCopy::StridedCopy(std::span<const int64_t> shape,
                         std::span<const int64_t> source_strides,
                         std::span<const int64_t> target_strides,
                         size_t element_size)
    : run_bytes_(static_cast<int64_t>(element_size)) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    nest_.Append({shape[axis],
                  {source_strides[axis] * run_bytes_,
                   target_strides[axis] * run_bytes_}});
  }
  if (nest_.innermost().strides == Offsets{run_bytes_, run_bytes_})
    run_bytes_ *= nest_.Take(nest_.depth() - 1).extent;
}

Status StridedCopy::Run(const void* source, void* target,
                        Stream& stream) const {
  // The widest word that every address is a multiple of.
  uint64_t bits = sizeof(Word<16>) | run_bytes_ |
                  reinterpret_cast<uintptr_t>(source) |
                  reinterpret_cast<uintptr_t>(target);
  for (int level = 0; level < nest_.depth(); ++level)
    bits |= nest_.loop(level).strides[0] | nest_.loop(level).strides[1];
  const auto size = static_cast<int64_t>(bits & (~bits + 1));
  Nest words = nest_;
  words.Append({run_bytes_ / size, {size, size}});
  return WithWord(size, [&](auto word) {
    return CopyWords<decltype(word)>(words,
                                     static_cast<const std::byte*>(source),
                                     static_cast<std::byte*>(target), stream);
  });
}

Status Fill(const void* value, Tensor& target, Stream& stream) {
  return WithWord(SizeOf(target.type()), [&](auto word) {
    return FillWords<decltype(word)>(value, target.mutable_raw(), target.size(),
                                     stream);
  });
}

}  // namespace tenon::cuda

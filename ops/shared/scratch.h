// Divides a kernel's scratch space into arrays: laid out when shapes change,
// and found again in each run.

#ifndef TENON_OPS_SHARED_SCRATCH_H_
#define TENON_OPS_SHARED_SCRATCH_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon {

template <typename T>
struct ScratchArray {
  T* In(std::byte* scratch) const {
    return reinterpret_cast<T*>(scratch + offset);
  }

  uint64_t offset = 0;
};

class ScratchLayout {
 public:
  // Each array starts on a multiple of kAlignment.
  ScratchArray<std::byte> AddBytes(uint64_t bytes) {
    const uint64_t offset = bytes_;
    // The total sticks at a size that no allocation can meet, rather than wrap.
    bytes_ = std::min<uint64_t>(bytes_ + RoundUp(bytes, kAlignment), kTooLarge);
    return {offset};
  }

  // Fails if the array is larger than any tensor may be.
  template <typename T>
  Result<ScratchArray<T>> Add(const Shape& shape) {
    TENON_ASSIGN(const size_t bytes, CheckedBytes(kElementTypeOf<T>, shape));
    return ScratchArray<T>{AddBytes(bytes).offset};
  }

  uint64_t bytes() const { return bytes_; }

 private:
  static constexpr uint64_t kTooLarge = UINT64_MAX / 4;

  uint64_t bytes_ = 0;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_SCRATCH_H_

// All that comes before an attention with a KV cache, as one kernel. It adds
// biases to the new vectors, normalises and rotates them, and appends the keys
// and the values to the cache.
//
// The samples' lengths are read on the GPU, so a captured graph stays right
// while the cache grows.

#ifndef TENON_OPS_CUDA_KV_CACHE_H_
#define TENON_OPS_CUDA_KV_CACHE_H_

#include <cstdint>
#include <string_view>

#include "ops/cuda/attention.h"
#include "ops/cuda/fault.h"
#include "ops/shared/attention/kv_cache.h"
#include "ops/shared/head_layout.h"
#include "runtime/device.h"

namespace tenon::cuda {

// What a cache gets in the rows that a step leaves free.
enum class FreeRows : uint8_t { kUntouched, kZeros, kPast };

template <typename T>
struct CacheUpdate {
  // The queries, the keys or the values.
  struct Part {
    const T* source;
    HeadLayout from;
    // If null, the part needs no work.
    T* target = nullptr;
    HeadLayout to = {};
    const T* bias = nullptr;  // For each head and element.
    // In place of a bias, those of an RMS normalisation of each vector.
    const T* gains = nullptr;
    float epsilon = 0;
    bool rotates = false;
    // If it is the target, only the new rows are written.
    const T* past = nullptr;
    FreeRows free_rows = FreeRows::kUntouched;
  };

  // Also readies `attention`, which must run next, to read the targets.
  Status Run(Attention& attention, Stream& stream) const;

  // After the attention, copies to a sliding cache what stays of the targets.
  // Either may be null.
  Status Evict(T* keys, T* values, Stream& stream) const;

  Part q;
  Part k;
  Part v;
  CacheRule rule;
  // A sample's tokens are `extra_tokens`, plus its entry of any `counts`.
  const int32_t* counts = nullptr;
  int64_t counts_stride = 0;
  int64_t extra_tokens;
  Faults faults;
  std::string_view bad_count;  // The error if `rule` does not allow them.
  const T* cosines = nullptr;
  const T* sines = nullptr;
  int64_t rotary_rows = 0;
  int64_t pairs = 0;
  bool interleaved = false;
  RotaryPositions positions = {};
  CachedKeys* cached;  // Scratch space for each sample.
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_KV_CACHE_H_

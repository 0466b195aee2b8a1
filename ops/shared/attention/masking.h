// Which keys a query of an attention sees, and what it gives if it sees none.

#ifndef TENON_OPS_SHARED_ATTENTION_MASKING_H_
#define TENON_OPS_SHARED_ATTENTION_MASKING_H_

#include <cstdint>

#include "ops/shared/host_device.h"

namespace tenon {

// The keys in [begin, end).
struct KeyRange {
  TENON_HOST_DEVICE int64_t size() const { return end - begin; }
  TENON_HOST_DEVICE bool Contains(int64_t key) const {
    return begin <= key && key < end;
  }

  int64_t begin;
  int64_t end;
};

// Causal and sliding-window masks. Query i stands at key `offset + i`, and sees
// from `left` keys before that one to `right` keys after it.
struct KeyWindow {
  // More than any count of keys, and safe to add to one.
  static constexpr int64_t kUnbounded = int64_t{1} << 61;

  // Of the first `keys` keys. Neither end falls as `query` rises.
  TENON_HOST_DEVICE KeyRange Visible(int64_t query, int64_t keys) const {
    const int64_t end = Clamp(offset + query + right + 1, keys);
    return {Clamp(offset + query - left, end), end};
  }

  int64_t offset = 0;
  int64_t left = kUnbounded;
  int64_t right = kUnbounded;
  // Whether the last query stands at its sample's last key that is not padding,
  // as with a static KV cache. That takes the place of `offset`.
  bool ends_at_last_key = false;

  // The window of a sample with so many queries and keys.
  TENON_HOST_DEVICE KeyWindow For(int64_t queries, int64_t keys) const {
    return {ends_at_last_key ? keys - queries : offset, left, right};
  }

 private:
  TENON_HOST_DEVICE static int64_t Clamp(int64_t key, int64_t most) {
    return key < 0 ? 0 : key < most ? key : most;
  }
};

// Which queries give zeros where their softmax would be NaN.
enum class ZeroRows : uint8_t {
  kNone,
  // Those from which every key is hidden. A bias of -inf then hides its key
  // even from a score that is NaN or infinite.
  kFullyMasked,
  // All, as Where(IsNaN(weights), 0, weights) has it.
  kAllNan,
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_ATTENTION_MASKING_H_

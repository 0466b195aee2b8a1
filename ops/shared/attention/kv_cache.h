// Where a step's tokens go in a KV cache. A position counts from a sample's
// first token, and a row from the first that the cache still holds.

#ifndef TENON_OPS_SHARED_ATTENTION_KV_CACHE_H_
#define TENON_OPS_SHARED_ATTENTION_KV_CACHE_H_

#include <cstdint>

#include "ops/shared/host_device.h"

namespace tenon {

// What a step does to one sample's cache.
struct CacheStep {
  int64_t position;  // Of the first query.
  int64_t dropped;   // The position of the past's first row.
  int64_t kept;      // The rows of the past that the new ones follow.
  int64_t keys;      // The rows with the new ones, and without padding.
  int64_t evicted;   // So many of the first leave after the step.
};

struct CacheRule {
  // `tokens` counts the past and the new ones together.
  TENON_HOST_DEVICE CacheStep For(int64_t tokens) const {
    const int64_t position = is_prompt ? 0 : tokens - length;
    const int64_t dropped = Dropped(position);
    return {position, dropped, (appends ? position : tokens) - dropped,
            tokens - dropped, Dropped(tokens) - dropped};
  }

  TENON_HOST_DEVICE bool Allows(int64_t tokens) const {
    const CacheStep step = For(tokens);
    return least_tokens <= tokens && tokens <= most_tokens &&
           step.position >= 0 && step.kept <= room;
  }

  // A sliding cache that overflows drops all but `window` - 1 rows at once.
  TENON_HOST_DEVICE int64_t Dropped(int64_t tokens) const {
    if (window == 0 || tokens <= room) return 0;
    const int64_t gap = room - window + 1;
    return (tokens - room + gap - 1) / gap * gap;
  }

  int64_t length;  // The step's tokens.
  int64_t room;    // The rows of the past.
  int64_t least_tokens;
  int64_t most_tokens;
  // There is no past, and a short sample is padded at its end.
  bool is_prompt = false;
  // Otherwise the past already holds the step's keys.
  bool appends = true;
  int64_t window = 0;  // Of a sliding cache.
};

// The row of the rotary caches for each token of a step.
struct RotaryPositions {
  TENON_HOST_DEVICE int64_t At(const CacheRule& rule, const CacheStep& step,
                               int64_t sample, int64_t token) const {
    if (given == nullptr) return step.position + token;
    // The sum wraps, and is then out of range.
    if (rule.is_prompt) return static_cast<uint64_t>(given[0]) + token;
    return given[sample * rule.length + token];
  }

  const int64_t* given = nullptr;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_ATTENTION_KV_CACHE_H_

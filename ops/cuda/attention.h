// Scaled dot-product attention, with the rules of
// ops/cpu/attention/attention.h:
//
//   y = softmax(softcap(scale * q k') + mask) v
//
// It is flash attention: keys go by a tile at a time, and each softmax is
// corrected as they do, so no score is stored. 16-bit floats go through tensor
// cores, which take the softmax's weights in that type too.

#ifndef TENON_OPS_CUDA_ATTENTION_H_
#define TENON_OPS_CUDA_ATTENTION_H_

#include <cstddef>
#include <cstdint>
#include <limits>

#include "ops/cuda/fault.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

// Where the queries are too few to fill the GPU, several blocks share out the
// keys of a tile. This is the scratch space in which their results meet.
struct KeySplits {
  static KeySplits Plan(const AttentionShape& shape, Stream& stream,
                        ScratchLayout& scratch);

  // A counter for each tile, which must be zero when the kernel starts. With no
  // tiles, keys are not split.
  int most_tiles = 0;
  ScratchArray<int> arrivals;
  ScratchArray<float> parts;
};

// What a sample's KV cache holds.
struct alignas(16) CachedKeys {
  int32_t count;
  int32_t first_query;  // The key at which the first query stands.
  int32_t mask_column;  // That of the first key.
};

struct Attention {
  Status Run(Stream& stream) const;

  AttentionShape shape;
  ElementType type;
  const void* q;
  const void* k;
  const void* v;
  ElementType v_type = type;
  void* y;
  double scale;
  float softcap = 0;
  // Bools, or numbers to add. It broadcasts to [batch, heads, queries, keys],
  // except that a short last axis hides the keys past its end.
  const Tensor* mask = nullptr;
  // With ZeroRows::kFullyMasked, a number no greater than this hides its key.
  float hiding_bias = -std::numeric_limits<float>::infinity();
  KeyWindow window = {};
  // How many keys each sample has, and where to report too many.
  const int64_t* key_counts = nullptr;
  Faults faults = {};
  // For each sample, in place of `key_counts` and the window's offset.
  const CachedKeys* cached = nullptr;
  // Whether each softmax has one more score, for a key whose value is zero.
  // That is the head's entry of `sinks`, or else 0. Not for float64.
  bool has_sinks = false;
  const void* sinks = nullptr;
  ZeroRows zero_rows = ZeroRows::kNone;
  // If not null, takes every score at `stage`.
  void* scores = nullptr;
  ScoreStage stage = ScoreStage::kScaled;
  KeySplits splits = {};
  std::byte* scratch = nullptr;
  // Whether an earlier kernel has zeroed the splits' counters.
  bool counters_are_zero = false;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ATTENTION_H_

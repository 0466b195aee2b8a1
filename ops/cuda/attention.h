// Scaled dot-product attention, with the rules of
// ops/cpu/attention/attention.h:
//
//   y = softmax(softcap(scale * q k') + mask) v
//
// Keys go by a tile at a time, and each softmax is corrected as they do, so no
// score is stored.

#ifndef TENON_OPS_CUDA_ATTENTION_H_
#define TENON_OPS_CUDA_ATTENTION_H_

#include <cstdint>

#include "ops/cuda/fault.h"
#include "ops/shared/attention/masking.h"
#include "ops/shared/head_layout.h"
#include "runtime/device.h"
#include "runtime/tensor.h"

namespace tenon::cuda {

template <typename T>
struct Attention {
  Status Run(Stream& stream) const;

  AttentionShape shape;
  const T* q;
  const T* k;
  const void* v;
  ElementType v_type = kElementTypeOf<T>;
  T* y;
  double scale;
  float softcap = 0;
  // Bools, or numbers to add. It broadcasts to [batch, heads, queries, keys],
  // except that a short last axis hides the keys past its end.
  const Tensor* mask = nullptr;
  KeyWindow window = {};
  // How many keys each sample has, and where to report too many.
  const int64_t* key_counts = nullptr;
  Faults faults = {};
  ZeroRows zero_rows = ZeroRows::kNone;
  // If not null, takes every score at `stage`.
  T* scores = nullptr;
  ScoreStage stage = ScoreStage::kScaled;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ATTENTION_H_

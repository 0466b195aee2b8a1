// Chooses each token's experts, and groups the tokens by expert.

#ifndef TENON_OPS_CPU_EXPERTS_ROUTER_H_
#define TENON_OPS_CPU_EXPERTS_ROUTER_H_

#include <cstdint>

#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A token goes through an expert, whose result counts with a weight.
struct Route {
  int64_t token;
  int64_t expert;
  float weight;
};

struct Router {
  // Writes `k` routes for each token, to the experts with the largest logits.
  // Of equal logits the last wins, as in ONNX Runtime, and a NaN beats all.
  void Choose(Route* routes, ThreadPool& pool) const;

  // Sorts those by expert, and then by token. An expert's routes end at its
  // element of `ends`.
  void Group(const Route* routes, Route* grouped, int64_t* ends) const;

  int64_t tokens;
  int64_t experts;
  int64_t k;
  const float* logits;  // [tokens, experts].
  // Laid out the same. If null, the weights are a softmax of the logits.
  const float* weights = nullptr;
  // Whether a token's `k` weights are divided by their sum.
  bool normalizes = false;
  // SparseMixer, as in Phi-3.5-MoE: an expert's softmax is only over the
  // logits that are within 2% below its own.
  bool sparse_mixer = false;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_EXPERTS_ROUTER_H_

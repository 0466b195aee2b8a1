// Lets a decoder's KV caches be buffers with spare rows, in which a run writes
// only those of its own tokens. As exporters write them, a cache has exactly
// the rows of the past, and each run copies them all.
//
// This changes what the graph's inputs and outputs mean, so only a caller who
// knows of it may ask for it.

#ifndef TENON_FRONTEND_PASSES_GROW_CACHES_IN_PLACE_H_
#define TENON_FRONTEND_PASSES_GROW_CACHES_IN_PLACE_H_

#include <cstddef>
#include <span>

#include "frontend/passes/pass.h"

namespace tenon::passes {

struct GrowingCache {
  ValueId past;   // An input of the graph, of known rank.
  size_t output;  // The position of its present.
  size_t axis;    // That of the tokens.
};

// `tokens` is of shape [batch, new tokens], and `mask` of [batch, all tokens].
// Returns whether the caches may now have spare rows. That holds for all or for
// none. A cache of narrow floats may become one of float32.
Result<bool> GrowCachesInPlace(ir::Graph& graph,
                               std::span<const GrowingCache> caches,
                               ValueId tokens, ValueId mask,
                               const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_GROW_CACHES_IN_PLACE_H_

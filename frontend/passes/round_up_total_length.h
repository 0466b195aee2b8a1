// Keeps a decoder's plans, and so its CUDA graph, while its KV cache fills.
//
// On a device, GroupQueryAttention counts its tokens by seqlens_k. Its
// total_sequence_length only says whether there is a past, and whether the
// cache must grow. So while there is a past, and room for the new tokens, the
// node is given the cache's capacity in place of a total that rises with every
// token.

#ifndef TENON_FRONTEND_PASSES_ROUND_UP_TOTAL_LENGTH_H_
#define TENON_FRONTEND_PASSES_ROUND_UP_TOTAL_LENGTH_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status RoundUpTotalLength(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_ROUND_UP_TOTAL_LENGTH_H_

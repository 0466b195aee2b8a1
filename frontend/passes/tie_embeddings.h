// Lets a lookup in an embedding table read the weights of a dense layer that
// holds the same numbers, so that the table is in memory once.

#ifndef TENON_FRONTEND_PASSES_TIE_EMBEDDINGS_H_
#define TENON_FRONTEND_PASSES_TIE_EMBEDDINGS_H_

#include "frontend/passes/pass.h"

namespace tenon::passes {

Status TieEmbeddings(ir::Graph& graph, const PassContext& context);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_TIE_EMBEDDINGS_H_

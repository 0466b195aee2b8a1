// The relation of operators whose output has the shape of their input, and its
// type too unless `dtype` gives another.

#ifndef TENON_OPS_RANDOM_LIKE_INPUT_H_
#define TENON_OPS_RANDOM_LIKE_INPUT_H_

#include "ops/core/relations.h"

namespace tenon::ops {

template <typename O>
Status InferLikeInput(const Infer<O>& node) {
  node.out.output.type = {node.op.dtype.value_or(node.in.input.type.element)};
  return InferSameAs(node, node.in.input);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_RANDOM_LIKE_INPUT_H_

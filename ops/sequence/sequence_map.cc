#include <vector>

#include "ops/control/body_facts.h"
#include "ops/sequence/sequence_map_op.h"

namespace tenon::ops {
namespace {

// A formula may stand for another number in each run of the body.
Fact SequenceOf(const Fact& item) {
  Fact sequence{{.element = item.type.element, .sequence = true}, item.shape};
  if (!sequence.shape) return sequence;
  for (Dim& dim : *sequence.shape) {
    if (!dim.is_number()) dim = Dim::Unknown();
  }
  return sequence;
}

}  // namespace

Status InferSequenceMap(const Infer<SequenceMapOp>& node) {
  std::vector<Fact> arguments;
  arguments.reserve(node.inputs.size());
  for (const Fact* input : node.inputs) {
    arguments.push_back({{input->type.element}, input->shape});
  }
  TENON_ASSIGN(const std::vector<Fact> results,
               InferBodyOf(node, node.op.body, arguments, node.outputs.size()));
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].type.is_tensor()) {
      return Invalid("the body must give tensors, not ", results[i].type);
    }
    node.out.out_sequence[i] = SequenceOf(results[i]);
  }
  return Ok();
}

}  // namespace tenon::ops

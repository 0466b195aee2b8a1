#include <vector>

#include "ops/linalg/einsum_equation.h"
#include "ops/linalg/einsum_op.h"

namespace tenon::ops {

Status InferEinsum(const Infer<EinsumOp>& node) {
  std::vector<Dims> shapes;
  for (const Fact& input : node.in.inputs) shapes.push_back(input.dims());
  const Result<EinsumEquation> equation =
      EinsumEquation::Parse(node.op.equation, shapes);
  TENON_TRY(equation.status().At("equation \"", node.op.equation, "\""));

  Dims& shape = node.out.output.shape.emplace();
  for (const Label label : equation->output) {
    shape.push_back(equation->extents[label]);
  }
  return Ok();
}

}  // namespace tenon::ops

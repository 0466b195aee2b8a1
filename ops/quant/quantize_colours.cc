#include "ops/core/expected_shape.h"
#include "ops/core/one_element.h"
#include "ops/quant/quantize_colours_op.h"

namespace tenon::ops {

Status InferQuantizeColours(const Infer<QuantizeColoursOp>& node) {
  Dims planes = node.in.x.dims();
  planes[1] = 3;
  Dims y = {planes[0]};
  y.append(planes.slice(2));
  y.push_back(planes[1]);
  node.out.y.shape = y;
  TENON_TRY(CheckOneElement("scale", &node.in.scale));
  TENON_TRY(CheckOneElement("zero_point", &node.in.zero_point));
  return ExpectShape("X", &node.in.x, planes);
}

}  // namespace tenon::ops

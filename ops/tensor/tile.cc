#include "ops/index/scatter_elements_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/constant_of_shape_op.h"
#include "ops/tensor/tile_op.h"

namespace tenon::ops {

Status InferTile(const Infer<TileOp>& node) {
  const Dims& input = node.in.input.dims();
  const Dim length = node.in.repeats.dims()[0];
  if (Conflict(length, std::ssize(input))) {
    return Invalid("repeats has ", length, " counts for the axes of ", input);
  }
  const Dims repeats =
      node.in.repeats.Integers().value_or(Dims(input.size(), Dim::Unknown()));
  Dims& shape = node.out.output.shape.emplace();
  for (size_t axis = 0; axis < input.size(); ++axis) {
    if (IsNegative(repeats[axis])) {
      return Invalid("repeats ", repeats, " has a negative count");
    }
    shape.push_back(input[axis] * repeats[axis]);
  }
  return Ok();
}

Result<ValueIds> RepeatOtherAxesOnce(Draft node, Rewriter& rewriter) {
  const auto as_vector = [&](ValueId number) {
    const ValueId integer =
        rewriter.Emit(CastOp{.to = ElementType::kInt64}, {number});
    return rewriter.Emit(ReshapeOp{}, {integer, rewriter.Integers({1})});
  };
  const ValueId input = node.inputs[0];
  const ValueId rank =
      rewriter.Emit(ShapeOp{}, {rewriter.Emit(ShapeOp{}, {input})});
  const ValueId ones = rewriter.Emit(
      ConstantOfShapeOp{.value = Tensor::Scalar<int64_t>(1)}, {rank});
  const ValueId repeats = rewriter.Emit(
      ScatterElementsOp{},
      {ones, as_vector(node.inputs[2]), as_vector(node.inputs[1])});
  return ValueIds{rewriter.Emit(TileOp{}, {input, repeats})};
}

}  // namespace tenon::ops

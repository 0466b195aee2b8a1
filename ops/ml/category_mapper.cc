#include "ops/ml/category_mapper_op.h"
#include "ops/ml/label_encoder_op.h"

namespace tenon::ops {

Status InferCategoryMapper(const Infer<CategoryMapperOp>& node) {
  if (node.op.cats_int64s.size() != node.op.cats_strings.size()) {
    return Invalid("`cats_int64s` has ", node.op.cats_int64s.size(),
                   " items, but `cats_strings` has ",
                   node.op.cats_strings.size());
  }
  const bool from_strings = node.in.x.type.element == ElementType::kString;
  node.out.y.type = {from_strings ? ElementType::kInt64 : ElementType::kString};
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

Result<ValueIds> ExpandCategoryMapper(const Expansion<CategoryMapperOp>& node,
                                      Rewriter& rewriter) {
  LabelEncoderOp encoder{.default_int64 = node.op.default_int64,
                         .default_string = node.op.default_string};
  if (rewriter.fact(node.in.x).type.element == ElementType::kString) {
    encoder.keys_strings = node.op.cats_strings;
    encoder.values_int64s = node.op.cats_int64s;
  } else {
    encoder.keys_int64s = node.op.cats_int64s;
    encoder.values_strings = node.op.cats_strings;
  }
  return ValueIds{rewriter.Emit(encoder, {node.in.x})};
}

}  // namespace tenon::ops

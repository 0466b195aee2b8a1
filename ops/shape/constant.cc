#include <string_view>
#include <vector>

#include "ops/shape/constant_op.h"

namespace tenon::ops {
namespace {

Result<Tensor> ValueOf(const ConstantOp& op) {
  std::vector<Tensor> given;
  if (op.value) given.push_back(*op.value);
  if (op.sparse_value) given.push_back(*op.sparse_value);
  if (op.value_int) given.push_back(Tensor::Scalar(*op.value_int));
  if (op.value_ints) given.push_back(Tensor::Vector(*op.value_ints));
  if (op.value_float) given.push_back(Tensor::Scalar(*op.value_float));
  if (op.value_floats) given.push_back(Tensor::Vector(*op.value_floats));
  if (op.value_string) {
    given.push_back(Tensor::Scalar<std::string_view>(*op.value_string));
  }
  if (op.value_strings) {
    given.push_back(Tensor::Vector<std::string_view>(
        {op.value_strings->begin(), op.value_strings->end()}));
  }
  if (given.size() != 1) {
    return Invalid("exactly one attribute must give the value, not ",
                   given.size());
  }
  // Strings must outlive the op that they are views of.
  if (given[0].type() == ElementType::kString) return given[0].Clone();
  return given[0];
}

}  // namespace

Status InferConstant(const Infer<ConstantOp>& node) {
  TENON_ASSIGN(const Tensor value, ValueOf(node.op));
  node.out.output = Fact::Of(value);
  return Ok();
}

Result<ValueIds> ExpandConstant(const Expansion<ConstantOp>& node,
                                Rewriter& rewriter) {
  TENON_ASSIGN(const Tensor value, ValueOf(node.op));
  return ValueIds{rewriter.Constant(value)};
}

}  // namespace tenon::ops

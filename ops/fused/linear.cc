#include "ops/core/expected_shape.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/linear_weights.h"

namespace tenon::ops {
namespace {

using Branch = LinearBranch<const Fact>;
using enum WeightFormat;

bool IsAbsentOr(const Fact* input, ValueType type) {
  return input == nullptr || input->type == type;
}

bool IsAbsentOrOne(const Fact* input) {
  return input == nullptr || !Conflict(input->size(), 1);
}

// Whether a branch has the operands that its format takes, and no others.
bool SuitsFormat(const Infer<LinearOp>& node, const Branch& branch,
                 ValueType real) {
  const LinearOp& op = node.op;
  const auto& in = node.in;
  const WeightFormat format = FormatOf(in.w.type.element);
  if (op.bits.has_value() != (format == kBlocks) ||
      op.depth.has_value() != (format == kBlocks) ||
      (branch.w_scale == nullptr) != (format == kFloats) ||
      !IsAbsentOr(branch.b, real) ||
      (branch.y_scale == nullptr) != (branch.y_zero_point == nullptr))
    return false;
  if (format == kIntegers) {
    return !IsFloat(in.x.type.element) && branch.w_scale->type == real &&
           IsAbsentOr(branch.w_zero_point, in.w.type) &&
           IsAbsentOrOne(in.x_scale) && IsAbsentOrOne(in.x_zero_point) &&
           IsAbsentOrOne(branch.y_scale) &&
           IsAbsentOrOne(branch.y_zero_point) &&
           (!op.gated || branch.y_scale == nullptr);
  }
  if (!IsFloat(real.element) || in.x_zero_point != nullptr ||
      branch.y_scale != nullptr)
    return false;
  if (format == kFloats)
    return branch.w_zero_point == nullptr &&
           (in.w.type == real || real.element == ElementType::kFloat32);
  // The branches share one rounding of the input, which the zero points shape.
  return DescribesBlocks(op) &&
         (branch.w_zero_point == nullptr) == (in.w_zero_point == nullptr) &&
         (IsAbsentOr(branch.w_zero_point, real) ||
          IsAbsentOr(branch.w_zero_point, {ElementType::kUint8}));
}

// They are packed before the input has a shape, so this does without it.
Status CheckWeights(const LinearOp& op, const Branch& branch) {
  const Dim columns = ColumnsOf(op, branch.w->dims());
  const Fact* const zeros = branch.w_zero_point;
  TENON_TRY(ExpectShapeIfKnown("B", branch.b, {columns}));
  if (op.bits) return CheckBlockShapes(op, *branch.w, branch.w_scale, zeros);
  for (const Fact* parameter : {branch.w_scale, zeros}) {
    if (!IsAbsentOrOne(parameter))
      TENON_TRY(
          ExpectShapeIfKnown("W_scale or W_zero_point", parameter, {columns}));
  }
  return Ok();
}

// That of X and X_more side by side.
Result<Dims> InputShape(const Infer<LinearOp>& node) {
  Dims shape = node.in.x.dims();
  for (const Fact& piece : node.in.x_more) {
    const Dim depth = shape.back();
    shape.back() = piece.rank() > 0 ? piece.dims().back() : 0;
    TENON_TRY(ExpectShapeIfKnown("X_more", &piece, shape));
    shape.back() = shape.back() + depth;
  }
  if (IsFloat(node.in.x.type.element)) {
    Dims scales(shape.size(), 1);
    scales[0] = shape[0];
    scales.back() = shape.back();
    TENON_TRY(ExpectShapeIfKnown("X_scale", node.in.x_scale, scales));
  }
  return shape;
}

}  // namespace

Status InferLinear(const Infer<LinearOp>& node) {
  const LinearOp& op = node.op;
  const auto& in = node.in;
  const ValueType real = FormatOf(in.w.type.element) == kIntegers
                             ? ValueType{ElementType::kFloat32}
                             : in.x.type;
  const auto branches = BranchesOf(in);
  const auto outputs = OutputsOf(node.out);
  bool suits = IsAbsentOr(in.residual, real) && IsAbsentOr(in.x_scale, real) &&
               (in.w2 != nullptr || (in.w3 == nullptr && !op.gated)) &&
               (in.w3 == nullptr || !op.gated);
  for (size_t i = 0; i < kMostBranches; ++i) {
    const Branch& branch = branches[i];
    suits = suits &&
            (outputs[i] != nullptr) ==
                (branch.w != nullptr && (i == 0 || !op.gated)) &&
            (branch.w == nullptr || SuitsFormat(node, branch, real));
    if (outputs[i] != nullptr)
      outputs[i]->type =
          branch.y_zero_point != nullptr ? branch.y_zero_point->type : real;
  }
  if (!suits) return Invalid("the operands do not suit weights of ", in.w.type);

  for (const Branch& branch : branches) {
    if (branch.w != nullptr && branch.w->shape)
      TENON_TRY(CheckWeights(op, branch));
  }
  if (!AllRanked(node.inputs)) return Ok();
  TENON_ASSIGN(const Dims x, InputShape(node));
  for (size_t i = 0; i < kMostBranches && branches[i].w != nullptr; ++i) {
    const Dims w = {DepthOf(op, branches[i].w->dims()),
                    ColumnsOf(op, branches[i].w->dims())};
    if (Conflict(x.back(), w[0]))
      return Invalid("cannot multiply ", x, " by ", w, ": ", x.back(),
                     " columns meet ", w[0], " rows");
    if (outputs[i] != nullptr) outputs[i]->shape.emplace(x).back() = w[1];
  }
  if (op.gated) TENON_TRY(ExpectShapeIfKnown("W2", in.w2, in.w.dims()));
  return ExpectShapeIfKnown("residual", in.residual, node.out.y.dims());
}

double LinearWork(const Sized<LinearOp>& node) {
  double results = 0;
  for (const Tensor* y : OutputsOf(node.out)) results += work::Size(y);
  return (node.op.gated ? 4 : 2) * results *
         static_cast<double>(DepthOf(node.op, node.in.w.shape()));
}

}  // namespace tenon::ops

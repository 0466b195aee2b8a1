#include "ops/ml/label_encoder.h"

#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ops/ml/label_encoder_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

Result<Tensor> OnlyList(std::string_view attributes,
                        const std::optional<std::vector<float>>& floats,
                        const std::optional<std::vector<int64_t>>& integers,
                        const std::optional<std::vector<std::string>>& strings,
                        const std::optional<Tensor>& tensor) {
  if (floats.has_value() + integers.has_value() + strings.has_value() +
          tensor.has_value() !=
      1) {
    return Invalid("exactly one of the attributes `", attributes,
                   "` must be given");
  }
  if (floats) return Tensor::Vector(*floats);
  if (integers) return Tensor::Vector(*integers);
  return strings ? StringVector(*strings) : *tensor;
}

template <typename T>
Result<Tensor> IntegerFallback(int64_t number) {
  if (std::in_range<T>(number)) return Tensor::Scalar<T>(number);
  return Invalid("`default_int64` is ", number,
                 ", which the values' type cannot hold");
}

Result<Tensor> Fallback(const LabelEncoderOp& op, ElementType type) {
  if (const std::optional<Tensor>& given = op.default_tensor) {
    if (given->type() == type && given->size() == 1) return *given;
    return Invalid("`default_tensor` must be one ", type, ", but is ", *given);
  }
  switch (type) {
    case ElementType::kString:
      return Tensor::Scalar<std::string_view>(op.default_string);
    case ElementType::kFloat32:
      return Tensor::Scalar<float>(op.default_float);
    case ElementType::kFloat64:
      return Tensor::Scalar<double>(op.default_float);
    case ElementType::kInt16:
      return IntegerFallback<int16_t>(op.default_int64);
    case ElementType::kInt32:
      return IntegerFallback<int32_t>(op.default_int64);
    case ElementType::kInt64:
      return Tensor::Scalar<int64_t>(op.default_int64);
    default:
      return Invalid("the values cannot be ", type);
  }
}

}  // namespace

Result<LabelTable> LabelTable::Of(const LabelEncoderOp& op) {
  LabelTable table;
  TENON_ASSIGN(table.keys, OnlyList("keys_*", op.keys_floats, op.keys_int64s,
                                    op.keys_strings, op.keys_tensor));
  TENON_ASSIGN(table.values,
               OnlyList("values_*", op.values_floats, op.values_int64s,
                        op.values_strings, op.values_tensor));
  if (table.keys.size() != table.values.size()) {
    return Invalid("there are ", table.keys.size(), " keys but ",
                   table.values.size(), " values");
  }
  TENON_ASSIGN(table.fallback, Fallback(op, table.values.type()));
  return table;
}

Status InferLabelEncoder(const Infer<LabelEncoderOp>& node) {
  TENON_ASSIGN(const LabelTable table, LabelTable::Of(node.op));
  if (table.keys.type() != node.in.x.type.element) {
    return Invalid("`X` is ", node.in.x.type, ", but the keys are ",
                   table.keys.type());
  }
  node.out.y.type = {table.values.type()};
  node.out.y.shape = node.in.x.shape;
  return Ok();
}

Result<ValueIds> NumberTheClasses(Draft node, Rewriter& rewriter) {
  const auto* given =
      node.attributes.Find<std::vector<std::string>>("classes_strings");
  std::vector<std::string> classes;
  if (given != nullptr) classes = *given;
  std::vector<int64_t> positions(classes.size());
  std::iota(positions.begin(), positions.end(), 0);

  const bool from_strings =
      rewriter.fact(node.input(0)).type.element == ElementType::kString;
  node.attributes.Set(from_strings ? "keys_strings" : "values_strings",
                      std::move(classes));
  node.attributes.Set(from_strings ? "values_int64s" : "keys_int64s",
                      std::move(positions));
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops

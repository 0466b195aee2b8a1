#include "frontend/ir/migration.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "ops/tensor/cast_op.h"

namespace tenon::ir {
namespace {

// The loader lets only these kinds of attribute become inputs.
Tensor AsTensor(const AttributeValue& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return Tensor::Scalar(*number);
  }
  if (const auto* number = std::get_if<float>(&value)) {
    return Tensor::Scalar(*number);
  }
  if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value)) {
    return Tensor::Vector(*numbers);
  }
  if (const auto* numbers = std::get_if<std::vector<float>>(&value)) {
    return Tensor::Vector(*numbers);
  }
  return *std::get_if<Tensor>(&value);
}

// The input that an attribute becomes. It takes the type of an earlier input
// with the same type variable, as Clip's bounds take that of the data.
ValueId InputFrom(const AttributeValue& value, const InputSource& source,
                  std::span<const OperandSchema> schemas,
                  const ValueIds& earlier, Rewriter& rewriter) {
  const Tensor tensor = AsTensor(value);
  const ValueId constant = rewriter.Constant(
      source.as_vector ? tensor.Reshaped({tensor.size()}) : tensor);
  for (size_t i = 0; i < earlier.size(); ++i) {
    const ElementType type = rewriter.fact(earlier[i]).type.element;
    if (schemas[i].type_name == schemas[earlier.size()].type_name &&
        earlier[i] != kNoValue && type != tensor.type()) {
      return rewriter.Emit(ops::CastOp{.to = type}, {constant});
    }
  }
  return constant;
}

ValueIds MigratedInputs(const Draft& draft, const VersionSchema& next,
                        Rewriter& rewriter) {
  ValueIds inputs;
  for (const InputSource& source : next.migration.input_sources) {
    if (source.position >= 0 && next.inputs[inputs.size()].variadic) {
      inputs.append(draft.inputs.slice(
          std::min<size_t>(source.position, draft.inputs.size())));
    } else if (source.position >= 0) {
      inputs.push_back(draft.input(source.position));
    } else if (const auto* value = draft.attributes.Find(source.attribute)) {
      inputs.push_back(
          InputFrom(*value, source, next.inputs, inputs, rewriter));
    } else {
      inputs.push_back(kNoValue);
    }
  }
  while (!inputs.empty() && inputs.back() == kNoValue) inputs.pop_back();
  return inputs;
}

}  // namespace

void FillDefaults(Draft& draft) {
  for (const AttributeSchema& schema : draft.version->attributes) {
    if (draft.attributes.Find(schema.name) != nullptr) continue;
    if (std::optional<AttributeValue> value = schema.Default()) {
      draft.attributes.Set(schema.name, *std::move(value));
    }
  }
}

void Migrate(Draft& draft, Rewriter& rewriter) {
  const VersionSchema& next = *++draft.version;
  draft.inputs = MigratedInputs(draft, next, rewriter);

  const std::span<const Rename> renames = next.migration.renamed_attributes;
  Attributes kept;
  for (const AttributeSchema& schema : next.attributes) {
    const auto rename = std::ranges::find(renames, schema.name, &Rename::to);
    const AttributeValue* value = draft.attributes.Find(
        rename == renames.end() ? schema.name : rename->from);
    if (value != nullptr) kept.Set(schema.name, *value);
  }
  draft.attributes = std::move(kept);
  FillDefaults(draft);
}

}  // namespace tenon::ir

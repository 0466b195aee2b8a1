#include "tools/cli/inputs.h"

#include <algorithm>
#include <random>
#include <string_view>
#include <utility>

#include "frontend/onnx/value_reader.h"
#include "ops/cpu/convert/convert.h"
#include "runtime/base/text.h"
#include "tools/cli/elements.h"
#include "tools/cli/input_files.h"

namespace tenon::cli {
namespace {

using enum ElementType;
using Dims = std::map<std::string, int64_t>;

void LearnDims(const ValueInfo& info, const Value& value, Dims& dims) {
  const Shape& shape = value.tensor().shape();
  if (!info.shape || info.shape->size() != shape.size()) return;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const std::string& name = (*info.shape)[axis].name;
    if (!name.empty()) dims.try_emplace(name, shape[axis]);
  }
}

// Floats lie in [0, 1), where logarithms and roots are defined. Integers and
// bools are 0 or 1, which nearly any table can be indexed by. A mask hides
// nothing, since a row that is all hidden has no softmax.
Result<Tensor> RandomTensor(ElementType type, const Shape& shape, bool mask,
                            std::mt19937& random) {
  if (type == kString) {
    TENON_ASSIGN(Tensor words, Tensor::Allocate(type, shape));
    std::generate_n(words.mutable_data<std::string_view>(), words.size(), [&] {
      return std::string_view("abcdefgh").substr(random() % 8);
    });
    return words;
  }
  Shape parts = shape;
  if (IsComplex(type)) parts.push_back(2);
  TENON_ASSIGN(Tensor numbers, Tensor::Allocate(kFloat32, parts));
  const bool whole = type == kBool || IsInteger(type);
  std::generate_n(numbers.mutable_data<float>(), numbers.size(), [&] {
    if (!whole) return static_cast<float>(random() >> 8) * 0x1p-24f;
    return mask ? 1.f : static_cast<float>(random() % 2);
  });
  TENON_ASSIGN(Tensor tensor, Tensor::Allocate(type, shape));
  cpu::Convert(kFloat32, numbers.raw(), PartOf(type), tensor.mutable_raw(),
               numbers.size(), {.saturate = false});
  return tensor;
}

Result<Value> RandomValue(const ValueInfo& info, const Dims& dims,
                          std::mt19937& random) {
  if (!info.shape || !info.type.known() || info.type.is_map()) {
    return Invalid("the model says too little to make one up; give it with ",
                   "--input");
  }
  Shape shape;
  for (const DimInfo& dim : *info.shape) {
    const auto named = dims.find(dim.name);
    shape.push_back(dim.size.value_or(named != dims.end() ? named->second : 1));
  }
  const bool mask = info.name.find("mask") != std::string::npos;
  TENON_ASSIGN(const Value tensor,
               RandomTensor(info.type.element, shape, mask, random));
  return info.type.sequence ? Value::Sequence({tensor}) : tensor;
}

}  // namespace

Result<std::vector<NamedValue>> ReadInputs(
    const Session& session, const std::vector<std::string>& assignments) {
  return InputReader{session.inputs(), session.overridable_initializers(),
                     onnx::ReadValue}
      .Read(assignments);
}

Status AddRandomInputs(const Session& session, Dims dims,
                       std::vector<NamedValue>& inputs) {
  std::vector<const ValueInfo*> missing;
  for (const ValueInfo& info : session.inputs()) {
    const auto given = std::ranges::find(inputs, info.name, &NamedValue::name);
    if (given != inputs.end()) {
      LearnDims(info, given->value, dims);
    } else if (!info.type.optional) {
      missing.push_back(&info);
    }
  }
  std::mt19937 random;
  for (const ValueInfo* info : missing) {
    const Result<Value> value = RandomValue(*info, dims, random);
    TENON_TRY(value.status().At("input \"", info->name, "\""));
    inputs.push_back({info->name, *value});
  }
  return Ok();
}

}  // namespace tenon::cli

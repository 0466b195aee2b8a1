#include "tools/cli/inputs.h"

#include <algorithm>
#include <random>
#include <span>
#include <string_view>
#include <utility>

#include "frontend/onnx/value_reader.h"
#include "ops/cpu/convert/convert.h"
#include "runtime/base/text.h"
#include "runtime/executor/signature.h"
#include "tools/cli/console.h"
#include "tools/cli/elements.h"
#include "tools/cli/input_files.h"
#include "tools/cli/npy.h"
#include "tools/cli/npz.h"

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
                          std::mt19937& random,
                          std::vector<Inputs::Guess>& guesses) {
  if (!info.shape || !info.type.known() || info.type.is_map()) {
    return Invalid("the model says too little to make one up; give it with ",
                   "--input");
  }
  Shape shape;
  for (const DimInfo& dim : *info.shape) {
    const auto named = dims.find(dim.name);
    if (!dim.size && named == dims.end())
      guesses.push_back({info.name, shape.size(), dim.name});
    shape.push_back(dim.size.value_or(named != dims.end() ? named->second : 1));
  }
  const bool mask = info.name.find("mask") != std::string::npos;
  TENON_ASSIGN(const Value tensor,
               RandomTensor(info.type.element, shape, mask, random));
  return info.type.sequence ? Value::Sequence({tensor}) : tensor;
}

const ValueInfo* FindInput(const Session& session, const std::string& name) {
  for (const auto* infos :
       {&session.inputs(), &session.overridable_initializers()}) {
    const auto found = std::ranges::find(*infos, name, &ValueInfo::name);
    if (found != infos->end()) return &*found;
  }
  return nullptr;
}

Status AddArchive(const Session& session, const std::string& path,
                  std::vector<NamedValue>& values) {
  TENON_ASSIGN(const auto entries, ReadNpz(path));
  for (const auto& [name, npy] : entries) {
    const ValueInfo* info = FindInput(session, name);
    if (info == nullptr) {
      return Invalid(path, " has an array \"", name, "\", but the model takes ",
                     QuotedNames(session.inputs()));
    }
    if (std::ranges::count(values, name, &NamedValue::name) != 0) continue;
    const Result<Tensor> tensor = ParseNpy(npy, info->type.element);
    TENON_TRY(tensor.status().At(path, ": array \"", name, "\""));
    values.push_back({name, *tensor});
  }
  return Ok();
}

// What was guessed, and the options that set it.
std::string Describe(std::span<const Inputs::Guess> guesses) {
  std::vector<std::string> dimensions, options;
  const auto add = [](std::vector<std::string>& texts,
                      const std::string& text) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  };
  for (const auto& [input, axis, name] : guesses) {
    add(dimensions, name.empty()
                        ? EscapedCat("axis ", axis, " of \"", input, "\"")
                        : Escaped(name));
    add(options, name.empty() ? EscapedCat("--input ", input, "=FILE")
                              : EscapedCat("--dim ", name, "=N"));
  }
  return StrCat("1 was guessed for ", StrJoin(dimensions, ", "),
                "; give real sizes with ", StrJoin(options, " "));
}

}  // namespace

Result<Inputs> Inputs::Read(const Session& session, const InputFiles& files) {
  const InputReader reader = {
      session.inputs(), session.overridable_initializers(), onnx::ReadValue};
  Inputs inputs;
  TENON_ASSIGN(inputs.values, reader.Read(files.assignments));
  if (!files.archive.empty())
    TENON_TRY(AddArchive(session, files.archive, inputs.values));
  return inputs;
}

Status Inputs::MakeUpMissing(const Session& session, Dims dims) {
  std::vector<const ValueInfo*> missing;
  for (const ValueInfo& info : session.inputs()) {
    const auto given = std::ranges::find(values, info.name, &NamedValue::name);
    if (given != values.end()) {
      LearnDims(info, given->value, dims);
    } else if (!info.type.optional) {
      missing.push_back(&info);
    }
  }
  std::mt19937 random;
  for (const ValueInfo* info : missing) {
    const Result<Value> value = RandomValue(*info, dims, random, guesses);
    TENON_TRY(value.status().At("input \"", info->name, "\""));
    values.push_back({info->name, *value});
    made_up.push_back(info->name);
  }
  return Ok();
}

bool Inputs::IsMadeUp(const std::string& name) const {
  return std::ranges::count(made_up, name) != 0;
}

void Inputs::Print() const {
  for (const auto& [name, value] : values)
    PrintLine("input        ", name, ": ", value,
              IsMadeUp(name) ? ", made up" : "");
}

Status Inputs::Explain(const Status& run) const {
  if (run.code() != StatusCode::kInvalid || made_up.empty()) return run;
  return {run.code(), StrCat(run.message(), "\nthese inputs were made up: ",
                             Escaped(StrJoin(made_up, ", ")),
                             guesses.empty() ? "" : "\n" + Describe(guesses))};
}

void Inputs::WarnOfAbsurdGuesses() const {
  // The first axis is the batch, which may well be 1.
  std::vector<Guess> absurd = guesses;
  std::erase_if(absurd, [](const Guess& guess) { return guess.axis == 0; });
  if (!absurd.empty()) PrintWarnings({Describe(absurd)});
}

Result<Inputs> ReadOrMakeUpInputs(const Session& session,
                                  const InputFiles& files, const Dims& dims) {
  TENON_ASSIGN(Inputs inputs, Inputs::Read(session, files));
  TENON_TRY(inputs.MakeUpMissing(session, dims));
  return inputs;
}

}  // namespace tenon::cli

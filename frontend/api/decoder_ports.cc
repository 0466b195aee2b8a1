#include "frontend/api/decoder_ports.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

namespace tenon {
namespace {

using onnx::ValueInfo;

// DecoderRunner gives each of these its value.
constexpr std::string_view kStepInputs[] = {
    kTokensInput,         kMaskInput,    kPositionsInput,
    kCachePositionsInput, kHasPastInput, kLogitCountInput};

// ".0.key" for "past_key_values.0.key" and for "present.0.key".
std::optional<std::string_view> CacheKey(std::string_view name,
                                         std::string_view tense) {
  constexpr std::string_view kInfix = "_key_values";
  if (!name.starts_with(tense)) return std::nullopt;
  name.remove_prefix(tense.size());
  if (name.starts_with(kInfix)) name.remove_prefix(kInfix.size());
  return name;
}

ValueInfo* Find(std::vector<ValueInfo>& infos, std::string_view name) {
  const auto found = std::ranges::find(infos, name, &ValueInfo::name);
  return found == infos.end() ? nullptr : &*found;
}

template <typename... Parts>
Status NoDecoder(const Parts&... why) {
  return Invalid("the model is not a decoder that Tenon can drive: ", why...);
}

bool IsOpen(const onnx::Dimension& dimension) {
  return !std::holds_alternative<int64_t>(dimension);
}

// An input without a declared shape is given one, of [batch, length].
Status CheckIsMatrix(ValueInfo& input) {
  if (!input.shape) input.shape.emplace(2);
  if (input.shape->size() == 2) return Ok();
  return NoDecoder("its input \"", input.name,
                   "\" is not a tensor of shape [batch, length]");
}

bool HoldsNumbers(const ValueInfo& input) {
  const ElementType element = input.type.element;
  return input.type.is_tensor() && (IsInteger(element) || IsFloat(element) ||
                                    element == ElementType::kBool);
}

Status CheckTokensAndMask(onnx::Graph& graph) {
  ValueInfo* const tokens = Find(graph.inputs, kTokensInput);
  if (tokens == nullptr)
    return NoDecoder("it has no input \"", kTokensInput, "\"");
  TENON_TRY(CheckIsMatrix(*tokens));
  const auto* length = std::get_if<int64_t>(&tokens->shape->back());
  if (length != nullptr && *length != 1) {
    return NoDecoder("it takes exactly ", *length,
                     " tokens; export it with a dynamic length");
  }
  // Its length tells the caches how far they are filled.
  if (Find(graph.inputs, kMaskInput) == nullptr)
    graph.inputs.push_back({std::string(kMaskInput), {ElementType::kBool}});
  ValueInfo& mask = *Find(graph.inputs, kMaskInput);
  TENON_TRY(CheckIsMatrix(mask));
  if (IsOpen(mask.shape->back())) return Ok();
  return NoDecoder("its \"", kMaskInput,
                   "\" has a fixed length; export it with a dynamic one");
}

Result<std::vector<std::string>> PairCaches(onnx::Graph& graph) {
  const ValueInfo* logits = Find(graph.outputs, "logits");
  if (logits == nullptr) return NoDecoder("it has no output \"logits\"");
  std::vector<ValueInfo> outputs = {*logits};
  std::vector<std::string> pasts;
  for (const ValueInfo& input : graph.inputs) {
    if (!HoldsNumbers(input))
      return NoDecoder("its input \"", input.name, "\" is of type ",
                       input.type);
    if (std::ranges::count(kStepInputs, input.name) > 0 ||
        std::ranges::count(graph.initializers, input.name,
                           &onnx::Initializer::name) > 0)
      continue;
    const auto key = CacheKey(input.name, "past");
    if (!key) {
      return NoDecoder("its input \"", input.name,
                       "\" is not tokens, a mask, positions or a cache");
    }
    const auto present =
        std::ranges::find(graph.outputs, key, [](const ValueInfo& output) {
          return CacheKey(output.name, "present");
        });
    if (present == graph.outputs.end())
      return NoDecoder("no present output continues \"", input.name, "\"");
    if (!input.shape || input.shape->empty())
      return NoDecoder("its cache \"", input.name, "\" declares no axes");
    pasts.push_back(input.name);
    outputs.push_back(*present);
  }
  if (pasts.empty()) {
    return NoDecoder(
        "it takes no KV cache; export it with one, as optimum's task "
        "text-generation-with-past does");
  }
  graph.outputs = std::move(outputs);
  return pasts;
}

// The batch is the axis that is named like the tokens' first, or else the
// first of a cache or of a matrix.
void FixBatch(onnx::Graph& graph, const std::map<std::string, int64_t>& fixed) {
  const onnx::Dimension batch = Find(graph.inputs, kTokensInput)->shape->at(0);
  for (ValueInfo& input : graph.inputs) {
    if (!input.shape || input.shape->empty()) continue;
    auto axis = std::holds_alternative<std::string>(batch)
                    ? std::ranges::find(*input.shape, batch)
                    : input.shape->end();
    if (axis == input.shape->end()) {
      const bool is_step = std::ranges::count(kStepInputs, input.name) > 0;
      if (is_step ? input.shape->size() != 2 : !CacheKey(input.name, "past"))
        continue;
      axis = input.shape->begin();
    }
    const auto* name = std::get_if<std::string>(&*axis);
    if (IsOpen(*axis) && (name == nullptr || !fixed.contains(*name)))
      *axis = int64_t{1};
  }
}

}  // namespace

Result<std::vector<std::string>> ArrangeDecoderPorts(
    onnx::Graph& graph, const std::map<std::string, int64_t>& fixed) {
  TENON_TRY(CheckTokensAndMask(graph));
  TENON_ASSIGN(std::vector<std::string> pasts, PairCaches(graph));
  FixBatch(graph, fixed);
  return pasts;
}

}  // namespace tenon

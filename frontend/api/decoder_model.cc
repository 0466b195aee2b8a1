#include "frontend/api/decoder_model.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "frontend/api/decoder_ports.h"
#include "frontend/api/session_loader.h"
#include "frontend/cache/archive.h"
#include "frontend/onnx/reader.h"
#include "frontend/passes/grow_caches_in_place.h"
#include "frontend/passes/keep_last_row.h"
#include "ops/contrib/group_query_attention_op.h"
#include "ops/math/greater_op.h"
#include "ops/math/greater_or_equal_op.h"

namespace tenon {
namespace {

ValueId InputNamed(const ir::Graph& graph, std::string_view name) {
  return *std::ranges::find(graph.inputs(), name, [&](ValueId input) {
    return std::string_view(graph.value(input).name);
  });
}

int64_t SlidingWindow(const ir::Graph& graph, ValueId past) {
  for (const ir::NodeId user : graph.value(past).users) {
    const auto* op = graph.node(user).op.As<ops::GroupQueryAttentionOp>();
    if (op != nullptr && op->sliding_window_cache) return op->local_window_size;
  }
  return 0;
}

// An extent that the past leaves open, such as the size of a head, may follow
// from the present.
Result<DecoderCache> Describe(const ir::Graph& graph, const std::string& name,
                              const Fact& present) {
  const ValueId past = InputNamed(graph, name);
  const Dims& dims = graph.fact(past).dims();
  DecoderCache cache = {.input = name, .window = SlidingWindow(graph, past)};
  const bool are_alike = present.shape && present.rank() == dims.size();
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const Dim extent =
        are_alike ? Unify(present.dims()[axis], dims[axis]) : dims[axis];
    cache.shape.push_back(extent.is_number() ? extent.number() : 0);
    if (extent.is_number()) continue;
    if (cache.axis) {
      return Invalid(
          "cache \"", name, "\" is ", graph.fact(past),
          ", of which only one axis can count tokens; fix the others "
          "with SessionOptions.add_free_dimension_override_by_name");
    }
    cache.axis = axis;
  }
  return cache;
}

// Exporters compare the length with `>`, or the last position with `>=`.
void FindSwitchLengths(const ir::Graph& graph, std::vector<int64_t>& lengths) {
  for (const ir::NodeId id : graph.nodes()) {
    const ir::Node& node = graph.node(id);
    for (const ir::Subgraph& body : node.bodies)
      FindSwitchLengths(*body.graph, lengths);
    if (!node.op.Is<ops::GreaterOp>() && !node.op.Is<ops::GreaterOrEqualOp>())
      continue;
    const Fact& bound = graph.fact(node.inputs[1]);
    if (!bound.constant || graph.fact(node.outputs[0]).size() != 1) continue;
    for (const Dim length : bound.Integers().value_or(Dims{})) {
      if (length.is_number() && length.number() > 1)
        lengths.push_back(length.number());
    }
  }
}

// Inference does not trust that two inputs' extents of one name are equal.
void GiveEachTokenAPosition(ir::Graph& graph) {
  const Dim tokens = graph.fact(InputNamed(graph, kTokensInput)).dims()[1];
  for (const ValueId input : graph.inputs()) {
    const std::string& name = graph.value(input).name;
    Fact fact = graph.fact(input);
    if ((name != kPositionsInput && name != kCachePositionsInput) ||
        !fact.shape || fact.rank() == 0 || fact.dims().back().is_number())
      continue;
    fact.shape->back() = tokens;
    graph.SetFact(input, fact);
  }
}

Result<DecoderLayout> Specialize(ir::Graph& graph,
                                 const std::vector<std::string>& pasts,
                                 const passes::PassContext& context) {
  GiveEachTokenAPosition(graph);
  DecoderLayout layout;
  std::vector<passes::GrowingCache> growing;
  for (size_t i = 0; i < pasts.size(); ++i) {
    const ValueId present = graph.outputs()[1 + i];
    TENON_ASSIGN(const DecoderCache cache,
                 Describe(graph, pasts[i], graph.fact(present)));
    layout.caches.push_back(cache);
    if (cache.axis && cache.window == 0)
      growing.push_back({InputNamed(graph, pasts[i]), 1 + i, *cache.axis});
  }
  TENON_ASSIGN(
      const bool grow_in_place,
      passes::GrowCachesInPlace(graph, growing, InputNamed(graph, kTokensInput),
                                InputNamed(graph, kMaskInput), context));
  for (DecoderCache& cache : layout.caches)
    cache.in_place = cache.axis && (cache.window > 0 || grow_in_place);

  TENON_TRY(passes::KeepLastRow(graph, 0, context));
  const Fact& logits = graph.fact(graph.outputs()[0]);
  if (!logits.type.is_tensor() || !IsFloat(logits.type.element) ||
      logits.shape == Dims{})
    return Invalid("the logits are ", logits, ", and not rows of floats");
  if (logits.shape && logits.dims().back().is_number())
    layout.vocabulary = logits.dims().back().number();
  FindSwitchLengths(graph, layout.switch_lengths);
  return layout;
}

}  // namespace

void Transfer(cache::Archive& archive, DecoderCache& cache) {
  auto& [input, shape, axis, in_place, window] = cache;
  archive(input, shape, axis, in_place, window);
}

void Transfer(cache::Archive& archive, DecoderLayout& layout) {
  auto& [caches, vocabulary, switch_lengths] = layout;
  archive(caches, vocabulary, switch_lengths);
}

Result<DecoderModel> DecoderModel::Load(const std::string& path,
                                        SessionOptions options) {
  options.extra_outputs.clear();
  std::vector<std::string> pasts;
  const auto read = [&](const onnx::ReadOptions& how) -> Result<onnx::Model> {
    TENON_ASSIGN(onnx::Model model, onnx::ReadModel(path, how));
    TENON_ASSIGN(pasts, ArrangeDecoderPorts(model.graph, options.dims));
    return model;
  };
  std::string findings;
  const auto specialize = [&](ir::Graph& graph,
                              const passes::PassContext& context) -> Status {
    TENON_ASSIGN(DecoderLayout layout, Specialize(graph, pasts, context));
    findings = cache::Encode(layout);
    return Ok();
  };
  TENON_ASSIGN(Session session, SessionLoader::Load({.path = path,
                                                     .read = read,
                                                     .variant = "decoder",
                                                     .specialize = specialize,
                                                     .findings = &findings},
                                                    options));
  TENON_ASSIGN(DecoderLayout layout, cache::Decode<DecoderLayout>(findings));
  return DecoderModel{std::move(session), std::move(layout)};
}

}  // namespace tenon

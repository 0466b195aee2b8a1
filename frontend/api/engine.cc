#include "frontend/api/engine.h"

#include <utility>
#include <variant>

#include "frontend/api/watchdog.h"
#include "frontend/lower/evaluate.h"
#include "frontend/lower/lower.h"
#include "frontend/passes/optimize.h"
#include "runtime/base/allocation_failure.h"

namespace tenon {
namespace {

ModelMetadata ToMetadata(const onnx::Metadata& stated) {
  return {.producer_name = stated.producer_name,
          .domain = stated.domain,
          .description = stated.description,
          .graph_name = stated.graph_name,
          .graph_description = stated.graph_description,
          .version = stated.model_version,
          .properties = stated.properties};
}

Status CheckCounts(const RunOptions& options, size_t model_outputs) {
  const bool all = options.outputs.empty();
  const size_t count = all ? model_outputs : options.outputs.size();
  const auto mismatch = [&](size_t found, std::string_view what) {
    return Invalid(all ? "the model has " : "the run asks for ", count,
                   " output(s), but there are ", found, what);
  };
  if (!options.buffers.empty() && options.buffers.size() != count)
    return mismatch(options.buffers.size(), " buffer(s)");
  if (options.places.size() > 1 && options.places.size() != count)
    return mismatch(options.places.size(), " places");
  return Ok();
}

Result<std::vector<Value>> RunSelection(const Selection& selection,
                                        std::span<const Value> arguments,
                                        const RunOptions& options,
                                        StepObserver* observer) {
  const OutputPlace first =
      options.places.empty() ? OutputPlace::kHost : options.places[0];
  if (options.buffers.empty() && options.places.size() <= 1)
    return selection.executable->Run(arguments, nullptr, observer, first);
  const size_t count = selection.outputs.size();
  std::vector<OutputPlace> places = options.places;
  places.resize(count, first);
  const std::vector<std::span<std::byte>> none(options.buffers.empty() ? count
                                                                       : 0);
  const OutputBuffers buffers =
      options.buffers.empty() ? OutputBuffers(none) : options.buffers;
  return selection.into_buffers.Run(
      arguments, {buffers, places, options.check_buffer}, observer);
}

void TakeTypesFromGraph(onnx::ImportedModel& model) {
  const ir::Graph& graph = *model.graph;
  for (size_t i = 0; i < model.inputs.size(); ++i)
    model.inputs[i].declared.type = graph.fact(graph.inputs()[i]).type;
  for (size_t i = 0; i < model.outputs.size(); ++i)
    model.outputs[i].type = graph.fact(graph.outputs()[i]).type;
}

Signature MakeSignature(std::span<const onnx::ImportedModel::Input> inputs,
                        std::span<const onnx::ValueInfo> outputs) {
  Signature signature;
  for (const auto& [declared, default_value] : inputs) {
    signature.AddInput(ToValueInfo(declared),
                       default_value ? *default_value : Value());
  }
  for (const onnx::ValueInfo& declared : outputs) {
    signature.AddOutput(ToValueInfo(declared));
  }
  return signature;
}

}  // namespace

Result<onnx::ImportedModel> PrepareModel(
    onnx::Model model, const SessionOptions& options, const ir::Target& target,
    ThreadPool& pool, const Allocator& allocator, passes::Ledger* ledger,
    const passes::Specialization& specialize) {
  TENON_ASSIGN(onnx::ImportedModel imported,
               onnx::Import(model, target.table,
                            {.dims = options.dims,
                             .extra_outputs = options.extra_outputs,
                             .trust_dim_names = false,
                             .allow_newer_opsets = options.allow_newer_opsets,
                             .limits = options.limits}));
  imported.as_written = ir::WrittenGraph(*imported.graph);
  const ThreadPool::KeepAwake awake(pool);
  // From here the graph is the weights' only owner, and frees those it
  // replaces.
  model = {};
  passes::Ledger own;
  const auto evaluate = [&](const ir::Graph& graph, const Limits& limits) {
    return lower::Evaluate(graph, target, limits, pool, allocator);
  };
  TENON_TRY(passes::Prepare(
      *imported.graph,
      {target, options.limits, ledger != nullptr ? *ledger : own, evaluate},
      options.optimize, specialize));
  if (specialize) TakeTypesFromGraph(imported);
  return imported;
}

ValueInfo ToValueInfo(const onnx::ValueInfo& declared) {
  ValueInfo info{declared.name, declared.type};
  if (!declared.shape) return info;
  info.shape.emplace();
  for (const onnx::Dimension& dimension : *declared.shape) {
    DimInfo& dim = info.shape->emplace_back();
    if (const auto* size = std::get_if<int64_t>(&dimension)) dim.size = *size;
    if (const auto* name = std::get_if<std::string>(&dimension)) {
      dim.name = *name;
    }
  }
  return info;
}

Signature SignatureOf(const onnx::ImportedModel& model) {
  return MakeSignature(model.inputs, model.outputs);
}

Result<LoweredModel> LowerModel(onnx::Model model,
                                const SessionOptions& options,
                                const OpTable& table, const Device& device,
                                ThreadPool& pool, const Allocator& allocator,
                                const passes::Specialization& specialize) {
  const ir::Target target{.table = table,
                          .backend = device.backend(),
                          .falls_back = options.cpu_fallback};
  LoweredModel lowered = {.metadata = ToMetadata(model.metadata)};
  TENON_ASSIGN(onnx::ImportedModel prepared,
               PrepareModel(std::move(model), options, target, pool, allocator,
                            nullptr, specialize));
  TENON_ASSIGN(lowered.blueprint,
               lower::Lower(*prepared.graph, target, &prepared.warnings));
  lowered.inputs = std::move(prepared.inputs);
  lowered.outputs = std::move(prepared.outputs);
  lowered.warnings = std::move(prepared.warnings);
  if (!specialize) lowered.as_written = std::move(prepared.as_written);
  return lowered;
}

Result<std::unique_ptr<Engine>> Engine::Create(
    onnx::Model model, const SessionOptions& options, const OpTable& table,
    const Device& device, const Allocator& allocator,
    const passes::Specialization& specialize) {
  TENON_ASSIGN(std::unique_ptr<ThreadPool> pool, StartThreads(options.threads));
  TENON_ASSIGN(LoweredModel lowered,
               LowerModel(std::move(model), options, table, device, *pool,
                          allocator, specialize));
  return Create(std::move(lowered), options, device, std::move(pool),
                allocator);
}

Result<std::unique_ptr<Engine>> Engine::Create(LoweredModel model,
                                               const SessionOptions& options,
                                               const Device& device,
                                               std::unique_ptr<ThreadPool> pool,
                                               const Allocator& allocator,
                                               WeightPacker* store) {
  std::unique_ptr<Engine> engine(new Engine);
  engine->metadata_ = std::move(model.metadata);
  engine->warnings_ = std::move(model.warnings);
  engine->as_written_ = std::move(model.as_written);
  TENON_ASSIGN(
      std::unique_ptr<Executable> executable,
      Executable::Create(std::move(model.blueprint),
                         MakeSignature(model.inputs, model.outputs), device,
                         std::move(pool), options.limits, allocator, store));
  executable->ReleaseUnusedMemory(/*after_each_run=*/!options.keep_memory);
  engine->selections_.emplace(std::move(executable));
  return engine;
}

Result<std::vector<Value>> Engine::Run(const std::vector<NamedValue>& inputs,
                                       const RunOptions& options) {
  return OrOutOfMemory([&]() -> Result<std::vector<Value>> {
    Watchdog watchdog(selections_->whole().limits(), options);
    TENON_TRY(CheckCounts(options, signature().outputs().size()));
    TENON_ASSIGN(const auto selection, selections_->Of(options.outputs));
    TENON_ASSIGN(const std::vector<Value> arguments, signature().Bind(inputs));
    TENON_TRY(watchdog.MayGoOn());
    auto outputs =
        RunSelection(*selection, arguments, options, watchdog.observer());
    if (as_written_ && IsFromPlanning(outputs.status()))
      return as_written_->Explain(outputs.status(), arguments,
                                  selection->outputs);
    TENON_TRY(outputs.status());
    // No step follows the last, or waits for what a device has queued.
    TENON_TRY(watchdog.CheckDeadline());
    return outputs;
  });
}

}  // namespace tenon

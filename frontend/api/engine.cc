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

}  // namespace

Result<onnx::ImportedModel> PrepareModel(
    onnx::Model model, const SessionOptions& options, const ir::Target& target,
    ThreadPool& pool, const Allocator& allocator, passes::Ledger* ledger) {
  TENON_ASSIGN(onnx::ImportedModel imported,
               onnx::Import(model, target.table,
                            {.dims = options.dims,
                             .extra_outputs = options.extra_outputs,
                             .trust_dim_names = false,
                             .allow_newer_opsets = options.allow_newer_opsets,
                             .limits = options.limits}));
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
      options.optimize));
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
  Signature signature;
  for (const auto& [declared, default_value] : model.inputs) {
    signature.AddInput(ToValueInfo(declared),
                       default_value ? *default_value : Value());
  }
  for (const onnx::ValueInfo& declared : model.outputs) {
    signature.AddOutput(ToValueInfo(declared));
  }
  return signature;
}

Result<std::unique_ptr<Engine>> Engine::Create(onnx::Model model,
                                               const SessionOptions& options,
                                               const OpTable& table,
                                               const Device& device,
                                               const Allocator& allocator) {
  TENON_ASSIGN(std::unique_ptr<ThreadPool> pool, StartThreads(options.threads));
  std::unique_ptr<Engine> engine(new Engine);
  const ir::Target target{.table = table,
                          .backend = device.backend(),
                          .falls_back = options.cpu_fallback};
  engine->metadata_ = ToMetadata(model.metadata);

  TENON_ASSIGN(
      onnx::ImportedModel prepared,
      PrepareModel(std::move(model), options, target, *pool, allocator));
  TENON_ASSIGN(Blueprint blueprint,
               lower::Lower(*prepared.graph, target, &prepared.warnings));
  prepared.graph.reset();
  engine->warnings_ = std::move(prepared.warnings);
  TENON_ASSIGN(
      engine->executable_,
      Executable::Create(std::move(blueprint), SignatureOf(prepared), device,
                         std::move(pool), options.limits, allocator));
  engine->into_buffers_.emplace(*engine->executable_);
  return engine;
}

Result<std::vector<Value>> Engine::Run(const std::vector<NamedValue>& inputs,
                                       const RunSettings& settings) {
  return OrOutOfMemory([&]() -> Result<std::vector<Value>> {
    Watchdog watchdog(executable_->limits(), settings.cancel,
                      settings.observer);
    TENON_ASSIGN(const std::vector<Value> arguments, signature().Bind(inputs));
    TENON_TRY(watchdog.MayGoOn());
    TENON_ASSIGN(std::vector<Value> outputs,
                 settings.targets
                     ? into_buffers_->Run(arguments, *settings.targets,
                                          watchdog.observer())
                     : executable_->Run(arguments, nullptr, watchdog.observer(),
                                        settings.place));
    // No step follows the last, or waits for what a device has queued.
    TENON_TRY(watchdog.CheckDeadline());
    return outputs;
  });
}

}  // namespace tenon

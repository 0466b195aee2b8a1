#include "frontend/api/engine.h"

#include <utility>
#include <variant>

#include <algorithm>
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

Result<std::vector<size_t>> FindOutputs(std::span<const std::string> names,
                                        std::span<const ValueInfo> outputs) {
  std::vector<size_t> indices;
  for (const std::string& name : names) {
    const size_t index =
        std::ranges::find(outputs, name, &ValueInfo::name) - outputs.begin();
    if (index == outputs.size())
      return Invalid("the model has no output \"", name, "\"");
    if (std::ranges::count(indices, index) != 0)
      return Invalid("output \"", name, "\" is asked for twice");
    indices.push_back(index);
  }
  return indices;
}

OutputPlace PlaceOf(const RunOptions& options, size_t output) {
  if (options.places.empty()) return OutputPlace::kHost;
  return options.places[options.places.size() == 1 ? 0 : output];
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
                                       const RunOptions& options) {
  return OrOutOfMemory([&]() -> Result<std::vector<Value>> {
    const std::vector<ValueInfo>& all = signature().outputs();
    TENON_TRY(CheckCounts(options, all.size()));
    if (options.outputs.empty()) return RunAll(inputs, options);

    TENON_ASSIGN(const auto wanted, FindOutputs(options.outputs, all));
    std::vector<std::span<std::byte>> buffers(
        options.buffers.empty() ? 0 : all.size());
    RunOptions for_all = options;
    for_all.buffers = buffers;
    // The others need not leave the device.
    for_all.places.assign(all.size(), OutputPlace::kWhereComputed);
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (!buffers.empty()) buffers[wanted[i]] = options.buffers[i];
      for_all.places[wanted[i]] = PlaceOf(options, i);
    }
    if (options.check_buffer) {
      for_all.check_buffer = [&](size_t output, const Tensor& tensor) {
        return options.check_buffer(
            std::ranges::find(wanted, output) - wanted.begin(), tensor);
      };
    }
    TENON_ASSIGN(std::vector<Value> outputs, RunAll(inputs, for_all));
    std::vector<Value> chosen;
    chosen.reserve(wanted.size());
    for (const size_t output : wanted)
      chosen.push_back(std::move(outputs[output]));
    return chosen;
  });
}

Result<std::vector<Value>> Engine::RunAll(const std::vector<NamedValue>& inputs,
                                          const RunOptions& options) {
  Watchdog watchdog(executable_->limits(), options);
  TENON_ASSIGN(const std::vector<Value> arguments, signature().Bind(inputs));
  TENON_TRY(watchdog.MayGoOn());
  std::vector<Value> outputs;
  if (options.buffers.empty() && options.places.size() <= 1) {
    TENON_ASSIGN(outputs,
                 executable_->Run(arguments, nullptr, watchdog.observer(),
                                  PlaceOf(options, 0)));
  } else {
    const size_t count = signature().outputs().size();
    std::vector<OutputPlace> places = options.places;
    places.resize(count, PlaceOf(options, 0));
    const std::vector<std::span<std::byte>> none(options.buffers.empty() ? count
                                                                         : 0);
    TENON_ASSIGN(outputs, into_buffers_->Run(
                              arguments,
                              {options.buffers.empty() ? OutputBuffers(none)
                                                       : options.buffers,
                               places, options.check_buffer},
                              watchdog.observer()));
  }
  // No step follows the last, or waits for what a device has queued.
  TENON_TRY(watchdog.CheckDeadline());
  return outputs;
}

}  // namespace tenon

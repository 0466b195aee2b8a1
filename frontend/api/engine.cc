#include "frontend/api/engine.h"

#include <utility>

#include "frontend/lower/lower.h"
#include "frontend/passes/optimize.h"
#include "runtime/cpu_count.h"

namespace tenon {
namespace {

// More than any machine has. It keeps a mistyped count from exhausting the
// system's threads.
constexpr int kMostThreads = 1024;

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

Result<onnx::ImportedModel> PrepareModel(onnx::Model model,
                                         const SessionOptions& options,
                                         const lower::Target& target,
                                         ThreadPool& pool) {
  TENON_ASSIGN(onnx::ImportedModel imported,
               onnx::Import(model, target.table,
                            {.dims = options.dims,
                             .extra_outputs = options.extra_outputs,
                             .trust_dim_names = false}));
  // From here the graph is the weights' only owner, and frees those it
  // replaces.
  model = {};
  TENON_TRY(passes::Prepare(*imported.graph, {target, pool}, options.optimize));
  return imported;
}

Result<std::unique_ptr<Engine>> Engine::Create(onnx::Model model,
                                               const SessionOptions& options,
                                               const OpTable& table,
                                               const Device& device) {
  if (options.threads < 0 || options.threads > kMostThreads) {
    return Invalid("the number of threads must be from 0 to ", kMostThreads,
                   ", not ", options.threads);
  }
  std::unique_ptr<Engine> engine(
      new Engine(options.threads > 0 ? options.threads : AvailableCpus()));
  const ThreadPool::KeepAwake awake(engine->pool_);
  const lower::Target target{table, device.backend()};
  engine->metadata_ = ToMetadata(model.metadata);

  TENON_ASSIGN(onnx::ImportedModel prepared,
               PrepareModel(std::move(model), options, target, engine->pool_));
  TENON_ASSIGN(Blueprint blueprint, lower::Lower(*prepared.graph, target));
  prepared.graph.reset();
  engine->signature_ = Signature(prepared);
  engine->warnings_ = std::move(prepared.warnings);
  TENON_ASSIGN(engine->program_,
               Program::Create(std::move(blueprint), device, engine->pool_));
  return engine;
}

Result<std::unique_ptr<Context>> Engine::TakeContext() {
  {
    const std::scoped_lock lock(mutex_);
    if (!idle_.empty()) {
      std::unique_ptr<Context> context = std::move(idle_.back());
      idle_.pop_back();
      return context;
    }
  }
  return Context::Create(*program_, pool_);
}

Result<std::vector<Value>> Engine::Run(const std::vector<NamedValue>& inputs) {
  TENON_ASSIGN(const std::vector<Value> arguments, signature_.Bind(inputs));
  TENON_ASSIGN(std::unique_ptr<Context> context, TakeContext());
  Result<std::vector<Value>> outputs = context->Run(arguments);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(context));
  return outputs;
}

}  // namespace tenon

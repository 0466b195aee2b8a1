#include <utility>

#include "frontend/api/engine.h"
#include "frontend/api/session_loader.h"
#include "frontend/cache/weight_cache.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "ops/cpu/features.h"
#include "runtime/base/allocation_failure.h"
#include "runtime/platform/process.h"
#include "runtime/weight_heap.h"
#include "tenon/tenon.h"

namespace tenon {
namespace {

Result<std::unique_ptr<Engine>> CreateEngine(const ModelSource& source,
                                             const SessionOptions& options) {
  const std::string cache_folder(options.weight_cache.empty()
                                     ? EnvironmentVariable("TENON_WEIGHT_CACHE")
                                     : options.weight_cache);
  TENON_TRY(cpu::CheckIsaVariable());
  if (!cache_folder.empty() && options.device == Host().backend())
    return cache::LoadEngine(cache_folder, source, options, LinkedOps());
  const WeightHeap heap;
  TENON_ASSIGN(onnx::Model model,
               source.read({options.limits, options.data_folder, &heap}));
  if (options.device != "cpu" && options.device != "cuda")
    return Unsupported("device \"", options.device,
                       "\" is neither \"cpu\" nor \"cuda\"");
  TENON_ASSIGN(const Device* device, options.device == Host().backend()
                                         ? &Host()
                                         : OpenLinkedGpu(options.tf32));
  return Engine::Create(std::move(model), options, LinkedOps(), *device, heap,
                        source.specialize);
}

}  // namespace

Result<Session> SessionLoader::Load(const ModelSource& source,
                                    const SessionOptions& options) {
  TENON_ASSIGN(auto engine,
               OrOutOfMemory([&] { return CreateEngine(source, options); }));
  return Session(std::move(engine));
}

Session::Session(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Result<Session> Session::Load(const std::string& path,
                              const SessionOptions& options) {
  const auto read = [&](const auto& how) { return onnx::ReadModel(path, how); };
  return SessionLoader::Load({.path = path, .read = read}, options);
}

Result<Session> Session::LoadBytes(std::span<const std::byte> model,
                                   const SessionOptions& options) {
  const auto read = [&](const auto& how) {
    return onnx::ParseModel(model, how);
  };
  return SessionLoader::Load({.bytes = model, .read = read}, options);
}

const std::vector<ValueInfo>& Session::inputs() const {
  return engine_->signature().inputs();
}

const std::vector<ValueInfo>& Session::overridable_initializers() const {
  return engine_->signature().overridable();
}

const std::vector<ValueInfo>& Session::outputs() const {
  return engine_->signature().outputs();
}

const ModelMetadata& Session::metadata() const { return engine_->metadata(); }

const std::vector<std::string>& Session::warnings() const {
  return engine_->warnings();
}

int Session::threads() const { return engine_->threads(); }

const Device& Session::device() const { return engine_->program().device(); }

Result<std::vector<Value>> Session::Run(const std::vector<NamedValue>& inputs,
                                        const RunOptions& options) const {
  return engine_->Run(inputs, options);
}

Result<std::vector<Value>> Session::Run(const std::vector<NamedValue>& inputs,
                                        OutputBuffers buffers) const {
  if (buffers.empty() && !outputs().empty()) {
    return Invalid("the model has ", outputs().size(),
                   " output(s), but there are 0 buffer(s)");
  }
  return Run(inputs, {.buffers = buffers});
}

Result<std::vector<Value>> Session::Run(const std::vector<NamedValue>& inputs,
                                        OutputBuffers buffers,
                                        const std::atomic<bool>& cancel) const {
  return Run(inputs, {.buffers = buffers, .cancel = &cancel});
}

Result<std::vector<Value>> Session::RunOnDevice(
    const std::vector<NamedValue>& inputs, OutputBuffers buffers) const {
  return Run(inputs,
             {.buffers = buffers, .places = {OutputPlace::kWhereComputed}});
}

}  // namespace tenon

#include "runtime/executor/context.h"

#include <algorithm>
#include <utility>

#include "runtime/base/allocation_failure.h"
#include "runtime/executor/frame.h"

namespace tenon {
namespace {

// A tensor that nothing else refers to passes as it is.
Result<Tensor> Detach(const Tensor& tensor, OutputPlace place,
                      RunResources& resources) {
  if (&tensor.device() != &Host()) {
    if (place == OutputPlace::kHost) return resources.CopyTo(Host(), tensor);
    if (tensor.owner().use_count() == 1) return tensor;
    return resources.CopyTo(tensor.device(), tensor);
  }
  if (tensor.owner().use_count() == 1 &&
      tensor.type() != ElementType::kString) {
    return tensor;
  }
  return tensor.Clone();
}

}  // namespace

struct Context::State {
  State(const Program& program, ThreadPool& pool,
        std::unique_ptr<Stream> stream, const Limits& limits)
      : resources{pool, std::move(stream), limits}, frame(program, resources) {}

  Status Run(std::span<const Value> inputs, PreallocatedOutputs* preallocated,
             OutputPlace place, std::vector<Value>& outputs) {
    TENON_TRY(resources.stream->Begin());
    const ThreadPool::KeepAwake awake(resources.pool);
    const MemoryBudget budget(resources.limits.run_bytes);
    TENON_TRY(frame.Run(inputs, outputs, preallocated));
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (preallocated != nullptr && preallocated->Holds(i, outputs[i]))
        continue;
      if (preallocated != nullptr) place = preallocated->PlaceOf(i);
      TENON_ASSIGN(outputs[i], outputs[i].Transform([&](const Tensor& tensor) {
        return Detach(tensor, place, resources);
      }));
    }
    return preallocated != nullptr
               ? preallocated->AfterRun(outputs, *resources.stream)
               : Ok();
  }

  RunResources resources;
  Frame frame;
  // Since memory was last given back.
  size_t largest_bytes = 0;
  int64_t small_runs = 0;
};

Context::Context(std::unique_ptr<State> state) : state_(std::move(state)) {}

Context::~Context() = default;

Result<std::unique_ptr<Context>> Context::Create(const Program& program,
                                                 ThreadPool& pool,
                                                 const Limits& limits) {
  TENON_ASSIGN(std::unique_ptr<Stream> stream, program.device().CreateStream());
  return std::unique_ptr<Context>(new Context(
      std::make_unique<State>(program, pool, std::move(stream), limits)));
}

Result<std::vector<Value>> Context::Run(std::span<const Value> inputs,
                                        PreallocatedOutputs* preallocated,
                                        StepObserver* observer,
                                        OutputPlace place) {
  state_->resources.observer = observer;
  std::vector<Value> outputs;
  const Status ran = OrOutOfMemory(
      [&] { return state_->Run(inputs, preallocated, place, outputs); });
  // Even after a failure, queued work may still be reading the inputs.
  const Status drained = state_->resources.stream->Synchronize();
  state_->resources.stream->End();
  state_->resources.strings.kept.clear();
  state_->resources.strings.bytes = 0;
  TENON_TRY(ran);
  TENON_TRY(drained);
  return outputs;
}

bool Context::HasShrunk() {
  State& state = *state_;
  ++state.resources.finished_runs;
  const size_t needed = std::exchange(state.resources.needed_bytes, 0);
  state.largest_bytes = std::max(state.largest_bytes, needed);
  state.small_runs =
      needed < state.largest_bytes / 2 ? state.small_runs + 1 : 0;
  return state.small_runs >= kRunsBeforeRelease;
}

bool Context::ReleaseMemory() {
  constexpr size_t kFewestBytes = size_t{1} << 20;
  if (state_->largest_bytes < kFewestBytes) return false;
  state_->frame.ReleaseMemory();
  state_->largest_bytes = 0;
  state_->small_runs = 0;
  return true;
}

}  // namespace tenon

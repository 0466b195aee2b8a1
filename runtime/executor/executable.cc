#include "runtime/executor/executable.h"

#include <utility>

#include "runtime/platform/cpu_count.h"
#include "runtime/platform/fork.h"
#include "runtime/platform/pages.h"

namespace tenon {

Result<std::unique_ptr<ThreadPool>> StartThreads(int threads) {
  // More than any machine has. It keeps a mistyped count from exhausting the
  // system's threads.
  constexpr int kMostThreads = 1024;
  if (threads < 0 || threads > kMostThreads) {
    return Invalid("the number of threads must be from 0 to ", kMostThreads,
                   ", not ", threads);
  }
  return std::make_unique<ThreadPool>(threads > 0 ? threads : AvailableCpus());
}

Result<std::unique_ptr<Executable>> Executable::Create(
    Blueprint blueprint, Signature signature, const Device& device,
    std::unique_ptr<ThreadPool> pool, const Limits& limits,
    const Allocator& allocator, WeightPacker* store) {
  std::unique_ptr<Executable> executable(new Executable);
  executable->pool_ = pool.get();
  executable->own_pool_ = std::move(pool);
  executable->limits_ = limits;
  executable->signature_ = std::move(signature);
  const ThreadPool::KeepAwake awake(*executable->pool_);
  TENON_ASSIGN(executable->program_,
               Program::Create(std::move(blueprint), device, *executable->pool_,
                               limits, allocator, store));
  return executable;
}

std::unique_ptr<Executable> Executable::Select(
    std::span<const size_t> outputs) const {
  std::unique_ptr<Executable> part(new Executable);
  part->pool_ = pool_;
  part->limits_ = limits_;
  part->after_run_ = after_run_;
  part->releases_after_each_run_ = releases_after_each_run_;
  for (const size_t output : outputs)
    part->signature_.AddOutput(signature_.outputs()[output]);
  part->program_ = program_->Select(outputs);
  return part;
}

Result<std::unique_ptr<Context>> Executable::TakeContext() {
  {
    const std::scoped_lock lock(ForkSafeMutex());
    if (!idle_.empty()) {
      std::unique_ptr<Context> context = std::move(idle_.back().context);
      idle_.pop_back();
      return context;
    }
  }
  return Context::Create(*program_, *pool_, limits_);
}

Result<std::vector<Value>> Executable::Run(std::span<const Value> arguments,
                                           PreallocatedOutputs* preallocated,
                                           StepObserver* observer,
                                           OutputPlace place) {
  TENON_ASSIGN(std::unique_ptr<Context> context, TakeContext());
  Result<std::vector<Value>> outputs =
      context->Run(arguments, preallocated, observer, place);
  if (outputs.status().code() == StatusCode::kOutOfMemory) return outputs;
  if (after_run_ != nullptr) after_run_(*this, *context);
  const std::scoped_lock lock(ForkSafeMutex());
  idle_.push_back({std::move(context), ++runs_});
  return outputs;
}

void Executable::ReleaseUnusedMemory(bool after_each_run) {
  after_run_ = ReleaseAfterRun;
  releases_after_each_run_ = after_each_run;
}

void Executable::ReleaseAfterRun(Executable& self, Context& context) {
  if (context.HasShrunk() && context.ReleaseMemory()) TrimHeap();
  if (self.releases_after_each_run_) context.ReleaseMemory();
  std::unique_ptr<Context> spare;
  {
    const std::scoped_lock lock(ForkSafeMutex());
    std::vector<IdleContext>& idle = self.idle_;
    // The runs of the other contexts may have been of the same burst.
    if (idle.empty() || self.runs_ - idle.front().last_run <
                            kRunsBeforeRelease + std::ssize(idle))
      return;
    spare = std::move(idle.front().context);
    idle.erase(idle.begin());
  }
  if (spare->ReleaseMemory()) TrimHeap();
}

void Executable::DropIdleContexts() {
  std::vector<IdleContext> spare;
  {
    const std::scoped_lock lock(ForkSafeMutex());
    spare.swap(idle_);
  }
  for (const IdleContext& each : spare) {
    if (each.context->ReleaseMemory()) TrimHeap();
  }
}

}  // namespace tenon

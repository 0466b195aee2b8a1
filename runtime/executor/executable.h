// A program with its signature and its threads, which any number of callers may
// run at once. A session holds one, and so does a compiled model.

#ifndef TENON_RUNTIME_EXECUTOR_EXECUTABLE_H_
#define TENON_RUNTIME_EXECUTOR_EXECUTABLE_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/device.h"
#include "runtime/executor/blueprint.h"
#include "runtime/executor/context.h"
#include "runtime/executor/program.h"
#include "runtime/executor/signature.h"
#include "runtime/thread_pool.h"

namespace tenon {

// `threads` counts the caller. 0 takes a thread for each physical core that the
// process may use.
Result<std::unique_ptr<ThreadPool>> StartThreads(int threads);

class Executable {
 public:
  static Result<std::unique_ptr<Executable>> Create(
      Blueprint blueprint, Signature signature, const Device& device,
      std::unique_ptr<ThreadPool> pool, const Limits& limits = {},
      const Allocator& allocator = Host(), WeightPacker* store = nullptr);

  // One that gives only the outputs at these positions, and runs only the steps
  // that they need. It borrows this one's kernels and threads, and takes the
  // arguments that this one's signature has bound.
  std::unique_ptr<Executable> Select(std::span<const size_t> outputs) const;

  const Signature& signature() const { return signature_; }
  const Program& program() const { return *program_; }
  const Limits& limits() const { return limits_; }
  int threads() const { return pool_->threads(); }

  // Gives memory back once requests have shrunk, or after each run. It is
  // called before any run. A compiled model does not, and so links none of that
  // code.
  void ReleaseUnusedMemory(bool after_each_run);

  // Destroys the contexts that no run is using.
  void DropIdleContexts();

  // The signature has bound or checked `arguments`.
  Result<std::vector<Value>> Run(std::span<const Value> arguments,
                                 PreallocatedOutputs* preallocated = nullptr,
                                 StepObserver* observer = nullptr,
                                 OutputPlace place = OutputPlace::kHost);

 private:
  struct IdleContext {
    std::unique_ptr<Context> context;
    int64_t last_run;
  };

  Executable() = default;

  Result<std::unique_ptr<Context>> TakeContext();
  // What follows a run of `context`, before that is idle again.
  static void ReleaseAfterRun(Executable& self, Context& context);

  std::unique_ptr<ThreadPool> own_pool_;  // Null after Select.
  ThreadPool* pool_ = nullptr;
  Limits limits_;
  Signature signature_;
  std::unique_ptr<const Program> program_;
  decltype(&ReleaseAfterRun) after_run_ = nullptr;
  bool releases_after_each_run_ = false;

  // As many as have lately run at once. The last one used is the next one
  // taken, since its plans are the likeliest to fit. ForkSafeMutex guards both.
  std::vector<IdleContext> idle_;
  int64_t runs_ = 0;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_EXECUTABLE_H_

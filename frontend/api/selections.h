// The executables of a model, one for each choice of outputs that runs make.

#ifndef TENON_FRONTEND_API_SELECTIONS_H_
#define TENON_FRONTEND_API_SELECTIONS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/executor/executable.h"
#include "runtime/executor/output_buffers.h"

namespace tenon {

struct Selection {
  Selection(std::vector<size_t> outputs,
            std::unique_ptr<Executable> executable);

  std::vector<size_t> outputs;  // Their positions among the model's.
  std::unique_ptr<Executable> executable;
  BufferRunner into_buffers;
  // The last run that chose it, or 0 if it holds no memory. ForkSafeMutex
  // guards it.
  mutable int64_t last_run = 0;
};

// Any number of threads may use it at once.
class Selections {
 public:
  explicit Selections(std::unique_ptr<Executable> whole);

  const Executable& whole() const { return *whole_->executable; }

  // No names stand for all outputs. The result must not outlive this.
  Result<std::shared_ptr<const Selection>> Of(
      std::span<const std::string> names);

 private:
  Result<std::shared_ptr<const Selection>> Find(
      std::span<const std::string> names);
  // Frees the memory of a choice that runs have stopped making.
  void NoteRun(const Selection& chosen);

  std::shared_ptr<const Selection> whole_;
  // The last one used is last. ForkSafeMutex guards both.
  std::vector<std::shared_ptr<const Selection>> recent_;
  int64_t runs_ = 0;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_SELECTIONS_H_

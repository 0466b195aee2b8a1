#include "frontend/api/selections.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <utility>

#include "runtime/platform/fork.h"

namespace tenon {
namespace {

// Each has arenas of its own.
constexpr size_t kMostKept = 8;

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

}  // namespace

Selection::Selection(std::vector<size_t> outputs,
                     std::unique_ptr<Executable> executable)
    : outputs(std::move(outputs)),
      executable(std::move(executable)),
      into_buffers(*this->executable) {}

Selections::Selections(std::unique_ptr<Executable> whole) {
  std::vector<size_t> all(whole->signature().outputs().size());
  std::iota(all.begin(), all.end(), 0);
  whole_ = std::make_shared<Selection>(std::move(all), std::move(whole));
}

Result<std::shared_ptr<const Selection>> Selections::Of(
    std::span<const std::string> names) {
  TENON_ASSIGN(std::shared_ptr<const Selection> selection, Find(names));
  NoteRun(*selection);
  return selection;
}

void Selections::NoteRun(const Selection& chosen) {
  // Runs may take turns among all the choices that are kept.
  constexpr int64_t kMostIdleRuns = kRunsBeforeRelease * kMostKept;
  std::shared_ptr<const Selection> idle;
  {
    const std::scoped_lock lock(ForkSafeMutex());
    chosen.last_run = ++runs_;
    for (size_t i = 0; i <= recent_.size() && idle == nullptr; ++i) {
      const auto& each = i < recent_.size() ? recent_[i] : whole_;
      if (each->last_run > 0 && runs_ - each->last_run > kMostIdleRuns)
        idle = each;
    }
    if (idle == nullptr) return;
    idle->last_run = 0;
  }
  idle->executable->DropIdleContexts();
}

Result<std::shared_ptr<const Selection>> Selections::Find(
    std::span<const std::string> names) {
  if (names.empty()) return whole_;
  TENON_ASSIGN(const auto wanted,
               FindOutputs(names, whole().signature().outputs()));
  if (wanted == whole_->outputs) return whole_;
  {
    const std::scoped_lock lock(ForkSafeMutex());
    const auto found = std::ranges::find(recent_, wanted, &Selection::outputs);
    if (found != recent_.end()) {
      std::rotate(found, found + 1, recent_.end());
      return recent_.back();
    }
  }
  std::shared_ptr<const Selection> made =
      std::make_shared<Selection>(wanted, whole().Select(wanted));
  // It is destroyed after the lock is let go.
  std::shared_ptr<const Selection> evicted;
  const std::scoped_lock lock(ForkSafeMutex());
  if (recent_.size() == kMostKept) {
    evicted = std::move(recent_.front());
    recent_.erase(recent_.begin());
  }
  recent_.push_back(made);
  return made;
}

}  // namespace tenon

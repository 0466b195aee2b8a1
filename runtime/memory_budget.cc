#include "runtime/memory_budget.h"

#include <algorithm>
#include <utility>
#include "runtime/base/limits.h"

namespace tenon {
namespace {

thread_local const MemoryBudget* current = nullptr;

}  // namespace

MemoryBudget::MemoryBudget(int64_t bytes)
    : account_(bytes > 0 ? std::make_shared<Account>(bytes) : nullptr),
      outer_(std::exchange(current, bytes > 0 ? this : nullptr)) {}

MemoryBudget::~MemoryBudget() { current = outer_; }

bool MemoryBudget::IsInForce() { return current != nullptr; }

Status MemoryBudget::Claim::RaiseTo(uint64_t bytes) {
  if (current == nullptr) return Ok();
  if (account_ != current->account_) {
    Drop();
    account_ = current->account_;
  }
  const int64_t more =
      static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX)) - bytes_;
  if (more <= 0) return Ok();
  if (more > account_->limit - account_->claimed) {
    return PastLimit(StatusCode::kOutOfMemory,
                     StrCat("the run needs ", more, " bytes more"), "run_bytes",
                     account_->limit);
  }
  account_->claimed += more;
  bytes_ += more;
  return Ok();
}

void MemoryBudget::Claim::Drop() {
  if (account_ != nullptr) account_->claimed -= std::exchange(bytes_, 0);
}

}  // namespace tenon

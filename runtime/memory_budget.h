// Counts the memory that a thread takes for a run, against a limit.

#ifndef TENON_RUNTIME_MEMORY_BUDGET_H_
#define TENON_RUNTIME_MEMORY_BUDGET_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include "runtime/base/status.h"

namespace tenon {

// It covers the thread that made it, while it lives.
class MemoryBudget {
  struct Account {
    int64_t limit;
    // A claim may end on any thread, long after its run.
    std::atomic<int64_t> claimed = 0;
  };

 public:
  // Counts some bytes for as long as it lives.
  class Claim {
   public:
    Claim() = default;
    Claim(Claim&&) = default;
    ~Claim() { Drop(); }

    // Memory that outlasts a run is claimed anew in each, so whether a run fits
    // does not depend on those before it.
    Status RaiseTo(uint64_t bytes);

   private:
    void Drop();

    std::shared_ptr<Account> account_;
    int64_t bytes_ = 0;
  };

  // 0 sets no limit, and lifts any that is in force.
  explicit MemoryBudget(int64_t bytes);
  MemoryBudget(const MemoryBudget&) = delete;
  MemoryBudget& operator=(const MemoryBudget&) = delete;
  ~MemoryBudget();

  static bool IsInForce();

 private:
  std::shared_ptr<Account> account_;
  const MemoryBudget* outer_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_MEMORY_BUDGET_H_

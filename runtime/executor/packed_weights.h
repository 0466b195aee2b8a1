// Remembers what kernels have packed while a program is created, so that a
// weight which many steps share is held once.

#ifndef TENON_RUNTIME_EXECUTOR_PACKED_WEIGHTS_H_
#define TENON_RUNTIME_EXECUTOR_PACKED_WEIGHTS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "runtime/kernel.h"

namespace tenon {

// It knows a constant by its address. That is safe although constants are freed
// meanwhile, since all of them are older than it is.
class PackedWeights final : public WeightPacker {
 public:
  // If there is a `store`, all that has not been packed yet goes through it.
  explicit PackedWeights(WeightPacker* store) : store_(store) {}

  Result<Buffer> Pack(Operands<const Fact> sources, const PackFormat& format,
                      FunctionRef<Result<Buffer>()> pack) override;

  // How many calls got an earlier one's buffer.
  int64_t reuses() const { return reuses_; }

 private:
  // A binary trie on the hash of the sources' addresses. std::map would add 3
  // KB to a minimal program.
  struct Entry {
    std::string key;
    Buffer buffer;
    std::unique_ptr<Entry> children[2];
  };

  WeightPacker* store_;
  std::unique_ptr<Entry> root_;
  int64_t reuses_ = 0;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_PACKED_WEIGHTS_H_

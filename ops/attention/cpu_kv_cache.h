// The keys or the values that Attention reads on the CPU: those of the past
// followed by the new ones, in one array of the type that it computes in.

#ifndef TENON_OPS_ATTENTION_CPU_KV_CACHE_H_
#define TENON_OPS_ATTENTION_CPU_KV_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/cpu/copy/strided_copy.h"
#include "ops/shared/head_layout.h"
#include "ops/shared/scratch.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::ops {

class KvCache {
 public:
  struct Operands {
    const Tensor* past;
    const Tensor& current;
    Tensor* present;
  };

  // `heads` is needed if the current tensor has rank 3.
  static Result<KvCache> Plan(const Operands& operands, int64_t heads,
                              ElementType type, ScratchLayout& scratch);

  const HeadLayout& layout() const { return layout_; }

  // Fills the present, if it is wanted, and returns the array. That is the
  // current tensor itself where no copy is needed.
  const std::byte* Assemble(const Operands& operands, std::byte* scratch,
                            ThreadPool& pool) const;

 private:
  HeadLayout layout_;
  ElementType type_ = ElementType::kUndefined;
  std::optional<cpu::StridedCopy> copy_past_;
  std::optional<cpu::StridedCopy> copy_current_;
  uint64_t past_bytes_ = 0;  // Of one head.
  // In place of the present, if there is a past but no such output.
  std::optional<ScratchArray<std::byte>> joined_;
  std::optional<ScratchArray<std::byte>> converted_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_ATTENTION_CPU_KV_CACHE_H_

// A float32 convolution that takes Winograd's method where it pays, and then
// computes directly the pixels that the method's guard doubts.

#ifndef TENON_OPS_CPU_CONV_GUARDED_CONV_H_
#define TENON_OPS_CPU_CONV_GUARDED_CONV_H_

#include <cstddef>
#include <optional>

#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/filter_profile.h"
#include "ops/cpu/conv/winograd_plan.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// It is used as a ConvPlan is.
class GuardedConvPlan {
 public:
  // Without a profile, all is direct. One outlives the plan.
  GuardedConvPlan(const Window& window, const FilterShape& shape, int threads,
                  const std::optional<FilterProfile>& profile);

  uint64_t scratch_bytes() const { return guard_bytes_ + work_bytes_; }

  // Returns how many pixels were doubted.
  size_t Run(const ConvOperands<float>& operands, std::byte* scratch,
             ThreadPool& pool) const;

 private:
  ConvPlan<float> direct_;
  std::optional<WinogradPlan> winograd_;
  const FilterProfile* profile_ = nullptr;
  uint64_t guard_bytes_ = 0;
  uint64_t work_bytes_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_GUARDED_CONV_H_

#include "ops/cpu/conv/guarded_conv.h"

#include <algorithm>

#include "ops/cpu/conv/winograd.h"
#include "ops/cpu/conv/winograd_guard.h"

namespace tenon::cpu {

GuardedConvPlan::GuardedConvPlan(const Window& window, const FilterShape& shape,
                                 int threads,
                                 const std::optional<FilterProfile>& profile)
    : direct_(window, shape, threads), work_bytes_(direct_.scratch_bytes()) {
  if (profile)
    winograd_ = WinogradPlan::For(window, shape.channels, shape.filters);
  if (!winograd_) return;
  profile_ = &*profile;
  guard_bytes_ = WinogradGuard::ScratchBytes(*winograd_);
  work_bytes_ = threads * std::max(winograd_->thread_bytes(),
                                   direct_.listed_thread_bytes());
}

size_t GuardedConvPlan::Run(const ConvOperands<float>& operands,
                            std::byte* scratch, ThreadPool& pool) const {
  // A doubted pixel needs its residual a second time.
  if (!winograd_ || operands.epilogue.residual == operands.output) {
    direct_.Run(operands, scratch, pool);
    return 0;
  }
  const WinogradGuard guard = {*winograd_, *profile_, scratch + work_bytes_};
  ConvolveWinograd(guard, operands, scratch, pool);
  const std::span<const int64_t> doubted = guard.DoubtedPixels(pool);
  if (!doubted.empty()) direct_.RunListed(operands, doubted, scratch, pool);
  return doubted.size();
}

}  // namespace tenon::cpu

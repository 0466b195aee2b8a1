// How the magnitudes of a convolution's weights are spread, which is all that
// the guard of Winograd's method knows of them.
//
// A kernel is one filter's weights for one channel, and the channels of all
// layers count as one list (see winograd_plan.h). Each filter is measured
// against its own scale, since that changes no relative error.

#ifndef TENON_OPS_CPU_CONV_FILTER_PROFILE_H_
#define TENON_OPS_CPU_CONV_FILTER_PROFILE_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "ops/cpu/conv/conv.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct FilterProfile {
  // From filters as PackedFilters holds them. Nothing if Winograd's method does
  // not suit them: by their shape, by weights that are huge or not finite, or
  // because so many are nearly zero that the guard could trust little. The
  // extents of the images in `window` do not matter.
  static std::optional<FilterProfile> Of(const float* panels,
                                         const FilterShape& packed,
                                         const Window& window, ThreadPool& pool,
                                         const Allocator& allocator = Host());

  // As plain bytes, which a weight cache can keep, and back.
  static Result<Buffer> Store(const std::optional<FilterProfile>& profile,
                              const Allocator& allocator);
  static std::optional<FilterProfile> Restore(const std::byte* bytes);

  // For each channel, a mean magnitude that every filter's kernel comes near,
  // its square, and the largest mean square of any filter's kernel, or
  // more in a layer that some filter has weak.
  std::vector<float> lower;
  std::vector<float> lower_squared;
  std::vector<float> upper_squared;
  // For each tap, the share of `lower` that every filter comes near there.
  std::vector<float> tap_shares;
  // Up to 1, if a filter's weights have one sign and so its terms pile up.
  float coherence = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_FILTER_PROFILE_H_

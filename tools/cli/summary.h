// What is worth knowing about a tensor at a glance. Elements are named by their
// offsets.

#ifndef TENON_TOOLS_CLI_SUMMARY_H_
#define TENON_TOOLS_CLI_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/tensor.h"

namespace tenon::cli {

// Of the elements that are not NaN.
struct Statistics {
  int64_t min;
  int64_t max;
  double mean;
};

struct Summary {
  int64_t leading = 0;  // How many elements to show.
  std::optional<Statistics> statistics;
  int64_t nans = 0;
  std::vector<int64_t> top;  // Largest first, and of equals the earliest.
};

Summary Summarize(const Tensor& tensor, int64_t top);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_SUMMARY_H_

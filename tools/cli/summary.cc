#include "tools/cli/summary.h"

#include <algorithm>
#include <cmath>

#include "tools/cli/elements.h"

namespace tenon::cli {

Summary Summarize(const Tensor& tensor, int64_t top) {
  constexpr int64_t kLeadingElements = 10;
  Summary summary = {std::min(tensor.size(), kLeadingElements)};
  if (!IsReal(tensor.type())) return summary;
  const std::vector<double> numbers = AsDoubles(tensor);
  // From 2^53 on, one double stands for several integers. They have one sign.
  const auto* const integers =
      IsInteger(tensor.type()) && SizeOf(tensor.type()) == sizeof(uint64_t)
          ? reinterpret_cast<const uint64_t*>(tensor.raw())
          : nullptr;
  const auto larger = [&](int64_t a, int64_t b) {
    if (numbers[a] != numbers[b]) return numbers[a] > numbers[b];
    if (integers == nullptr || integers[a] == integers[b]) return a < b;
    return integers[a] > integers[b];
  };

  std::vector<int64_t>& offsets = summary.top;
  Statistics statistics = {};
  for (int64_t i = 0; i < std::ssize(numbers); ++i) {
    if (std::isnan(numbers[i])) continue;
    if (offsets.empty() || larger(statistics.min, i)) statistics.min = i;
    if (offsets.empty() || larger(i, statistics.max)) statistics.max = i;
    statistics.mean += numbers[i];
    offsets.push_back(i);
  }
  summary.nans = std::ssize(numbers) - std::ssize(offsets);
  if (offsets.empty()) return summary;
  statistics.mean /= static_cast<double>(offsets.size());
  summary.statistics = statistics;

  const auto end =
      offsets.begin() + std::min<int64_t>(top, std::ssize(offsets));
  std::ranges::partial_sort(offsets, end, larger);
  offsets.erase(end, offsets.end());
  return summary;
}

}  // namespace tenon::cli

#include "tools/cli/summary.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/tensor.h"

namespace tenon::cli {
namespace {

constexpr int64_t kLeadingElements = 10;

void AddOrder(const Tensor& tensor, int64_t top, Summary& summary) {
  const std::vector<double> numbers = AsDoubles(tensor);
  std::vector<int64_t> offsets;
  double sum = 0;
  for (int64_t i = 0; i < std::ssize(numbers); ++i) {
    if (std::isnan(numbers[i])) continue;
    offsets.push_back(i);
    sum += numbers[i];
  }
  summary.nans = std::ssize(numbers) - std::ssize(offsets);
  if (offsets.empty()) return;

  const auto larger = [&](int64_t a, int64_t b) {
    if (numbers[a] != numbers[b]) return numbers[a] > numbers[b];
    // From 2^53 on, one double stands for several integers.
    if (std::abs(numbers[a]) < 0x1p53) return a < b;
    return std::pair(ElementAt(tensor, a), b) >
           std::pair(ElementAt(tensor, b), a);
  };
  const auto [largest, smallest] = std::ranges::minmax(offsets, larger);
  summary.statistics = {ElementAt(tensor, smallest), ElementAt(tensor, largest),
                        sum / static_cast<double>(offsets.size())};

  top = std::min(top, std::ssize(offsets));
  std::ranges::partial_sort(offsets, offsets.begin() + top, larger);
  for (const int64_t offset : std::span(offsets).first(top)) {
    summary.top.push_back(
        {IndexAt(tensor.shape(), offset), ElementAt(tensor, offset)});
  }
}

}  // namespace

Summary Summarize(const Value& value, int64_t top) {
  Summary summary{value};
  for (const Value& item : value.items()) {
    summary.items.push_back(Summarize(item, top));
  }
  if (!value.is_tensor()) return summary;
  const Tensor& tensor = value.tensor();
  for (int64_t i = 0; i < std::min(tensor.size(), kLeadingElements); ++i) {
    summary.first.push_back(ElementAt(tensor, i));
  }
  if (IsReal(tensor.type())) AddOrder(tensor, top, summary);
  return summary;
}

}  // namespace tenon::cli

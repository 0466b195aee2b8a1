#include "ops/cpu/optional_algorithms.h"

#include <atomic>

namespace tenon::cpu {
namespace {

#define TENON_NAME(Name) #Name,
constexpr std::string_view kNames[] = {TENON_EACH_ALGORITHM(TENON_NAME)};
#undef TENON_NAME

std::atomic<bool> reached[std::size(kNames)];

}  // namespace

void NoteReached(Algorithm algorithm) {
  // Threads that only read a flag share its cache line.
  std::atomic<bool>& flag = reached[static_cast<size_t>(algorithm)];
  if (!flag.load(std::memory_order_relaxed))
    flag.store(true, std::memory_order_relaxed);
}

std::vector<std::string_view> TakeReachedAlgorithms() {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (reached[i].exchange(false)) names.push_back(kNames[i]);
  }
  return names;
}

std::vector<std::string_view> AlgorithmsThatShapesChoose() {
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    using enum Algorithm;
    const auto each = static_cast<Algorithm>(i);
    if (each != kDepthwise && each != kOneVectorProduct &&
        each != kSmallGroups && each != kWideStrips)
      names.push_back(kNames[i]);
  }
  return names;
}

}  // namespace tenon::cpu

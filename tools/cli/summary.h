// What is worth knowing about a value at a glance.

#ifndef TENON_TOOLS_CLI_SUMMARY_H_
#define TENON_TOOLS_CLI_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/base/shape.h"
#include "runtime/value.h"
#include "tools/cli/elements.h"

namespace tenon::cli {

// Of the elements that are not NaN.
struct Statistics {
  Element min;
  Element max;
  double mean = 0;
};

struct Entry {
  Shape index;
  Element value;
};

struct Summary {
  Value value;
  std::vector<Element> first;  // A tensor's leading elements.
  std::optional<Statistics> statistics;
  int64_t nans = 0;
  std::vector<Entry> top;      // Largest first, and of equals the earliest.
  std::vector<Summary> items;  // One for each of value.items().
};

Summary Summarize(const Value& value, int64_t top);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_SUMMARY_H_

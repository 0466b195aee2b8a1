// Bounds on what a model may ask of the machine. See docs/security.md.

#ifndef TENON_RUNTIME_BASE_LIMITS_H_
#define TENON_RUNTIME_BASE_LIMITS_H_

#include <cstdint>
#include "runtime/base/status.h"

namespace tenon {

struct Limits {
  // How deep subgraphs and function calls may nest.
  int64_t nesting = 64;
  int64_t rank = 64;
  // With every function inlined, and each call counted as one more.
  int64_t nodes = 1'000'000;
  // What a load may make of constants, beyond doubling the model's own.
  int64_t constant_bytes = int64_t{1} << 30;
  // For one run. 0 sets no limit.
  int64_t run_bytes = 0;
  int64_t run_milliseconds = 0;
};

// By the name of its field.
Status SetLimit(Limits& limits, std::string_view name, int64_t value);
Status CheckLimits(const Limits& limits);

// As in: a tensor has rank 70, past the limit `rank` of 64
[[gnu::cold]] Status PastLimit(StatusCode code, std::string_view what,
                               const char* name, int64_t limit);

Status CheckRankLimit(size_t rank, const Limits& limits);

}  // namespace tenon

#endif  // TENON_RUNTIME_BASE_LIMITS_H_

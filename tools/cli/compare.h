// Compares a model's output with the expected one.

#ifndef TENON_TOOLS_CLI_COMPARE_H_
#define TENON_TOOLS_CLI_COMPARE_H_

#include "runtime/base/status.h"
#include "runtime/value.h"

namespace tenon::cli {

// A float passes if |actual - expected| <= atol + rtol * |expected|.
struct Tolerance {
  double rtol = 1e-3;
  double atol = 1e-7;
  // The least rtol for bfloat16, whose last bit is worth more than 1e-3. ONNX's
  // backend tests allow this much, and its cases rely on that.
  double least_bfloat16_rtol = 0x1p-6;
};

// Types, shapes, integers, strings and infinities must be equal, and a NaN
// matches only a NaN. The error says where the values differ.
Status Compare(const Value& actual, const Value& expected,
               const Tolerance& tolerance);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_COMPARE_H_

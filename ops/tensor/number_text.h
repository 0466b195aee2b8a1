// Cast's conversions between one number and its text, in any locale.

#ifndef TENON_OPS_TENSOR_NUMBER_TEXT_H_
#define TENON_OPS_TENSOR_NUMBER_TEXT_H_

#include <string>
#include <string_view>

#include "ops/cpu/convert/convert.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"

namespace tenon::ops {

// The fewest digits that read back as the same float32 or float64, with no
// exponent; or INF, -INF or NaN. A bool prints as 0 or 1.
std::string PrintNumber(ElementType type, const void* element);

// Reads a decimal number, with or without an exponent, or INF or NaN in any
// case, and ignores spaces around it. Integers are exact to 64 bits.
Status ParseNumber(std::string_view text, ElementType type,
                   ConvertOptions options, void* element);

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_NUMBER_TEXT_H_

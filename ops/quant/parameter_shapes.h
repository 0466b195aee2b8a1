// The shapes that the scales and zero points of products may have. One element
// always will do. Each check passes a parameter that is null.

#ifndef TENON_OPS_QUANT_PARAMETER_SHAPES_H_
#define TENON_OPS_QUANT_PARAMETER_SHAPES_H_

#include <string_view>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/fact.h"

namespace tenon::ops {

// A vector with one a row, or what broadcasts to [batch..., rows, 1].
Status CheckPerRow(std::string_view name, const Fact* parameter, const Dims& a);

// What broadcasts to [batch..., 1, columns].
Status CheckPerColumn(std::string_view name, const Fact* parameter,
                      const Dims& b);

// A vector with one a filter.
Status CheckPerFilter(std::string_view name, const Fact* parameter,
                      const Dims& w);

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_PARAMETER_SHAPES_H_

#include "ops/quant/parameter_shapes.h"

#include "ops/core/relations.h"

namespace tenon::ops {
namespace {

Status CheckFits(std::string_view name, const Dims& given, const Dims& target,
                 std::string_view line) {
  if (!Conflict(Product(given), 1) || CheckBroadcastsTo(given, target).ok()) {
    return Ok();
  }
  return Invalid("input ", name, " must have one element, or one a ", line,
                 " as in ", target, ", but its shape is ", given);
}

}  // namespace

Status CheckPerRow(std::string_view name, const Fact* parameter,
                   const Dims& a) {
  if (parameter == nullptr) return Ok();
  Dims target = a.size() > 1 ? a : Dims{1, 1};
  target.back() = 1;
  if (parameter->rank() == 1) target = {target[target.size() - 2]};
  return CheckFits(name, parameter->dims(), target, "row");
}

Status CheckPerColumn(std::string_view name, const Fact* parameter,
                      const Dims& b) {
  if (parameter == nullptr) return Ok();
  Dims target = b.size() > 1 ? b : Dims{1, 1};
  target[target.size() - 2] = 1;
  return CheckFits(name, parameter->dims(), target, "column");
}

Status CheckPerFilter(std::string_view name, const Fact* parameter,
                      const Dims& w) {
  if (parameter == nullptr) return Ok();
  return CheckFits(name, parameter->dims(), {w[0]}, "filter");
}

}  // namespace tenon::ops

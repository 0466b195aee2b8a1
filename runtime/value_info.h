// Descriptions of a model's inputs and outputs.

#ifndef TENON_RUNTIME_VALUE_INFO_H_
#define TENON_RUNTIME_VALUE_INFO_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/value.h"
#include "runtime/value_type.h"

namespace tenon {

// A number, a name or formula such as "batch" or "past+seq", or neither.
struct DimInfo {
  std::optional<int64_t> size;
  std::string name;
};

struct ValueInfo {
  std::string name;
  ValueType type;
  // Of the tensor, or of the tensors in a container. Absent if the rank is
  // open.
  std::optional<std::vector<DimInfo>> shape;
};

void AppendTo(std::string& out, const DimInfo& dim);
// Prints the type and shape, as in float32[batch,1,8,8].
void AppendTo(std::string& out, const ValueInfo& info);

struct NamedValue {
  std::string name;
  Value value;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_VALUE_INFO_H_

#include "runtime/fact.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace tenon {
namespace {

template <typename T>
Dims Read(const Tensor& tensor) {
  Dims elements(tensor.size());
  std::ranges::copy(tensor.values<T>(), elements.begin());
  return elements;
}

}  // namespace

Fact Fact::Of(const Tensor& constant) {
  return {.type = {constant.type()},
          .shape = ToDims(constant.shape()),
          .constant = constant};
}

std::optional<Dims> Fact::Integers() const {
  if (constant) {
    switch (constant->type()) {
      case ElementType::kInt64:
        return Read<int64_t>(*constant);
      case ElementType::kInt32:
        return Read<int32_t>(*constant);
      case ElementType::kInt16:
        return Read<int16_t>(*constant);
      case ElementType::kInt8:
        return Read<int8_t>(*constant);
      case ElementType::kBool:
        return Read<bool>(*constant);
      default:
        break;
    }
  }
  if (elements) return elements;
  const Dim count = shape ? Product(*shape) : Dim::Unknown();
  if (!count.is_number() || count.number() > kMostSymbolicElements) {
    return std::nullopt;
  }
  return Dims(count.number(), Dim::Unknown());
}

Fact Join(const Fact& a, const Fact& b) {
  Fact joined{.type = a.type};
  if (!a.shape || !b.shape || a.rank() != b.rank()) return joined;
  Dims dims = a.dims();
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] != b.dims()[axis]) dims[axis] = Dim::Unknown();
  }
  joined.shape = dims;
  return joined;
}

void AppendTo(std::string& out, const Fact& fact) {
  AppendTo(out, fact.type);
  if (fact.shape) {
    AppendTo(out, *fact.shape);
  } else if (fact.type.is_tensor()) {
    out += "[...]";
  }
}

}  // namespace tenon

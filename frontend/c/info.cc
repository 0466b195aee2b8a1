#include "frontend/c/handles.h"
#include "runtime/value_info.h"
#include "tenon/tenon_c.h"

namespace tenon::c {
namespace {

const ValueType& TypeOf(const tenon_info* info) {
  return ObjectOf<ValueInfo>(info).type;
}

const DimInfo* DimAt(const tenon_info* info, size_t axis) {
  const auto& shape = ObjectOf<ValueInfo>(info).shape;
  return shape && axis < shape->size() ? &(*shape)[axis] : nullptr;
}

}  // namespace

extern "C" {

const char* tenon_info_name(const tenon_info* info) {
  return info != nullptr ? ObjectOf<ValueInfo>(info).name.c_str() : nullptr;
}

int tenon_info_kind(const tenon_info* info) {
  if (info == nullptr) return TENON_NOTHING;
  if (TypeOf(info).sequence) return TENON_SEQUENCE;
  return TypeOf(info).is_map() ? TENON_MAP : TENON_TENSOR;
}

int tenon_info_is_optional(const tenon_info* info) {
  return TypeOf(info).optional;
}

int tenon_info_element_type(const tenon_info* info) {
  return static_cast<int>(TypeOf(info).element);
}

int tenon_info_key_type(const tenon_info* info) {
  return static_cast<int>(TypeOf(info).map_key);
}

int64_t tenon_info_rank(const tenon_info* info) {
  if (info == nullptr) return 0;
  const auto& shape = ObjectOf<ValueInfo>(info).shape;
  return shape ? std::ssize(*shape) : -1;
}

int64_t tenon_info_dim(const tenon_info* info, size_t axis) {
  if (tenon_info_rank(info) < 0) return -1;
  const DimInfo* dim = DimAt(info, axis);
  return dim != nullptr ? dim->size.value_or(-1) : 0;
}

const char* tenon_info_dim_name(const tenon_info* info, size_t axis) {
  const DimInfo* dim = DimAt(info, axis);
  return dim != nullptr ? dim->name.c_str() : nullptr;
}

}  // extern "C"
}  // namespace tenon::c

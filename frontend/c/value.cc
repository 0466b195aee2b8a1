#include <algorithm>
#include <string_view>
#include <vector>

#include "frontend/c/handles.h"
#include "runtime/executor/output_buffers.h"
#include "runtime/tensor.h"
#include "runtime/value.h"
#include "tenon/tenon_c.h"

namespace tenon::c {
namespace {

static_assert(TENON_FLOAT6E3M2 == kLastElementType);
static_assert(TENON_MAP == static_cast<int>(Value::Kind::kMap));

const Value& ValueOf(const tenon_value* value) {
  return ObjectOf<Value>(value);
}
const Tensor& TensorIn(const tenon_value* value) {
  return ValueOf(value).tensor();
}

Result<Shape> ShapeOf(const int64_t* extents, size_t rank) {
  TENON_TRY(Require(extents, "shape", rank));
  Shape shape(rank);
  std::copy_n(extents, rank, shape.data());
  return shape;
}

Result<Value> Borrow(int code, const int64_t* extents, size_t rank,
                     const void* data, size_t bytes) {
  if (code < 1 || code > kLastElementType)
    return Invalid(code, " is not an element type");
  if (code == TENON_STRING)
    return Invalid("strings cannot be borrowed; use tenon_tensor_of_strings");
  const auto type = static_cast<ElementType>(code);
  TENON_ASSIGN(const Shape shape, ShapeOf(extents, rank));
  TENON_ASSIGN(const size_t needed, CheckedBytes(type, shape));
  if (bytes != needed)
    return Invalid(type, shape, " takes ", needed, " bytes, not ", bytes);
  TENON_TRY(Require(data, "data", bytes));
  if (!IsAligned(data, type))
    return Invalid("`data` is not aligned for ", type);
  return Tensor::Borrow(type, shape, data);
}

Result<Value> Strings(const int64_t* extents, size_t rank,
                      const char* const* strings, const size_t* lengths,
                      size_t count) {
  TENON_ASSIGN(const Shape shape, ShapeOf(extents, rank));
  TENON_TRY(CheckedBytes(ElementType::kString, shape).status());
  if (std::cmp_not_equal(count, Product(shape))) {
    return Invalid("the shape ", shape, " takes ", Product(shape),
                   " strings, not ", count);
  }
  TENON_TRY(Require(strings, "strings", count));
  std::vector<std::string_view> views(count);
  for (size_t i = 0; i < count; ++i) {
    if (strings[i] == nullptr) return Invalid("string ", i, " is null");
    views[i] = lengths != nullptr ? std::string_view(strings[i], lengths[i])
                                  : strings[i];
  }
  TENON_ASSIGN(
      Tensor copy,
      Tensor::Borrow(ElementType::kString, shape, views.data()).Clone());
  return copy;
}

Result<Value> Sequence(const tenon_value* const* items, size_t count) {
  TENON_TRY(Require(items, "items", count));
  std::vector<Value> values(count);
  for (size_t i = 0; i < count; ++i) {
    if (items[i] == nullptr) return Invalid("item ", i, " is null");
    values[i] = ValueOf(items[i]);
  }
  return Value::Sequence(std::move(values));
}

Result<Value> Map(const Value& keys, const Value& values) {
  if (keys.tensor().rank() != 1 ||
      keys.tensor().shape() != values.tensor().shape()) {
    return Invalid("a map's keys and values are vectors of one length, not ",
                   keys, " and ", values);
  }
  return Value::Map(keys.tensor(), values.tensor());
}

}  // namespace

extern "C" {

tenon_error* tenon_tensor_borrow(int element_type, const int64_t* shape,
                                 size_t rank, const void* data, size_t bytes,
                                 tenon_value** tensor) {
  return Give<Value>(
      tensor, [&] { return Borrow(element_type, shape, rank, data, bytes); });
}

tenon_error* tenon_tensor_of_strings(const int64_t* shape, size_t rank,
                                     const char* const* strings,
                                     const size_t* lengths, size_t count,
                                     tenon_value** tensor) {
  return Give<Value>(
      tensor, [&] { return Strings(shape, rank, strings, lengths, count); });
}

tenon_error* tenon_sequence_create(const tenon_value* const* items,
                                   size_t count, tenon_value** sequence) {
  return Give<Value>(sequence, [&] { return Sequence(items, count); });
}

tenon_error* tenon_map_create(const tenon_value* keys,
                              const tenon_value* values, tenon_value** map) {
  return Give<Value>(map, [&] { return Map(ValueOf(keys), ValueOf(values)); });
}

void tenon_value_free(tenon_value* value) {
  delete reinterpret_cast<Value*>(value);
}

int tenon_value_kind(const tenon_value* value) {
  return static_cast<int>(ValueOf(value).kind());
}

size_t tenon_value_item_count(const tenon_value* value) {
  return ValueOf(value).items().size();
}

const tenon_value* tenon_value_item(const tenon_value* value, size_t index) {
  return HandleAt<tenon_value>(ValueOf(value).items(), index);
}

int tenon_tensor_element_type(const tenon_value* tensor) {
  return static_cast<int>(TensorIn(tensor).type());
}

size_t tenon_tensor_rank(const tenon_value* tensor) {
  return TensorIn(tensor).rank();
}

const int64_t* tenon_tensor_shape(const tenon_value* tensor) {
  return ValueOf(tensor).is_tensor() ? TensorIn(tensor).shape().data()
                                     : nullptr;
}

size_t tenon_tensor_size(const tenon_value* tensor) {
  return ValueOf(tensor).is_tensor() ? TensorIn(tensor).size() : 0;
}

const void* tenon_tensor_data(const tenon_value* tensor) {
  return tenon_tensor_element_type(tensor) != TENON_STRING
             ? TensorIn(tensor).raw()
             : nullptr;
}

const char* tenon_tensor_string(const tenon_value* tensor, size_t index,
                                size_t* length) {
  std::string_view text;
  if (tenon_tensor_element_type(tensor) == TENON_STRING &&
      index < tenon_tensor_size(tensor)) {
    text = TensorIn(tensor).data<std::string_view>()[index];
    if (text.empty()) text = "";
  }
  if (length != nullptr) *length = text.size();
  return text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

}  // extern "C"
}  // namespace tenon::c

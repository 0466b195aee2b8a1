#include "frontend/onnx/type_reader.h"

#include <string>
#include <string_view>

#include "frontend/onnx/tensor_reader.h"

namespace tenon::onnx {
namespace {

// Some exporters write -1 or "" for an open dimension.
Dimension ReadDimension(const onnx_TensorShapeProto_Dimension* proto) {
  const int64_t size = onnx_TensorShapeProto_Dimension_dim_value(proto);
  if (onnx_TensorShapeProto_Dimension_has_dim_value(proto) && size >= 0) {
    return size;
  }
  const auto name = Text(onnx_TensorShapeProto_Dimension_dim_param(proto));
  return name.empty() ? Dimension() : std::string(name);
}

Result<ValueInfo> WithTensor(ValueInfo info, int32_t element,
                             const onnx_TensorShapeProto* shape) {
  TENON_ASSIGN(info.type.element, ReadElementType(element));
  if (shape != nullptr) {
    info.shape.emplace();
    for (const auto* dimension : Repeated(onnx_TensorShapeProto_dim, shape)) {
      info.shape->push_back(ReadDimension(dimension));
    }
  }
  return info;
}

}  // namespace

Result<ValueInfo> ReadType(const onnx_TypeProto* proto) {
  ValueInfo info;
  if (proto != nullptr && onnx_TypeProto_has_optional_type(proto)) {
    info.type.optional = true;
    proto =
        onnx_TypeProto_Optional_elem_type(onnx_TypeProto_optional_type(proto));
  }
  if (proto != nullptr && onnx_TypeProto_has_sequence_type(proto)) {
    info.type.sequence = true;
    proto =
        onnx_TypeProto_Sequence_elem_type(onnx_TypeProto_sequence_type(proto));
  }
  if (proto != nullptr && onnx_TypeProto_has_map_type(proto)) {
    const auto* map = onnx_TypeProto_map_type(proto);
    TENON_ASSIGN(info.type.map_key,
                 ReadElementType(onnx_TypeProto_Map_key_type(map)));
    if (!info.type.is_map()) return Invalid("the map has no key type");
    proto = onnx_TypeProto_Map_value_type(map);
  }
  if (proto == nullptr) return info;

  switch (onnx_TypeProto_value_case(proto)) {
    case onnx_TypeProto_value_NOT_SET:
      return info;
    case onnx_TypeProto_value_tensor_type: {
      const auto* tensor = onnx_TypeProto_tensor_type(proto);
      return WithTensor(info, onnx_TypeProto_Tensor_elem_type(tensor),
                        onnx_TypeProto_Tensor_shape(tensor));
    }
    case onnx_TypeProto_value_sparse_tensor_type: {
      const auto* tensor = onnx_TypeProto_sparse_tensor_type(proto);
      return WithTensor(info, onnx_TypeProto_SparseTensor_elem_type(tensor),
                        onnx_TypeProto_SparseTensor_shape(tensor));
    }
    case onnx_TypeProto_value_opaque_type:
      return Unsupported("opaque types are not supported");
    default:
      return Unsupported(
          "containers nest only as optional(sequence(map(tensor)))");
  }
}

}  // namespace tenon::onnx

#include "frontend/onnx/value_reader.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/onnx/message_file.h"
#include "frontend/onnx/tensor_reader.h"
#include "frontend/onnx/wire.h"

namespace tenon::onnx {
namespace {

Result<Value> Read(const onnx_MapProto* proto, ReadState& state);

template <typename DenseOrSparse>
Result<Value> Read(const DenseOrSparse* proto, ReadState& state) {
  TENON_ASSIGN(Tensor tensor, ReadTensor(proto, state));
  return tensor;
}

template <typename Proto>
Result<Value> ReadItems(std::span<const Proto* const> protos,
                        ReadState& state) {
  std::vector<Value> items(protos.size());
  for (size_t i = 0; i < items.size(); ++i) {
    TENON_ASSIGN(items[i], Read(protos[i], state));
  }
  return Value::Sequence(std::move(items));
}

Result<Value> Read(const onnx_SequenceProto* proto, ReadState& state) {
  switch (onnx_SequenceProto_elem_type(proto)) {
    case onnx_SequenceProto_UNDEFINED:
    case onnx_SequenceProto_TENSOR:
      return ReadItems(Repeated(onnx_SequenceProto_tensor_values, proto),
                       state);
    case onnx_SequenceProto_SPARSE_TENSOR:
      return ReadItems(Repeated(onnx_SequenceProto_sparse_tensor_values, proto),
                       state);
    case onnx_SequenceProto_MAP:
      return ReadItems(Repeated(onnx_SequenceProto_map_values, proto), state);
    default:
      return Unsupported("a sequence holds only tensors or maps");
  }
}

Result<Value> Read(const onnx_OptionalProto* proto, ReadState& state) {
  if (const auto* tensor = onnx_OptionalProto_tensor_value(proto)) {
    return Read(tensor, state);
  }
  if (const auto* sparse = onnx_OptionalProto_sparse_tensor_value(proto)) {
    return Read(sparse, state);
  }
  if (const auto* sequence = onnx_OptionalProto_sequence_value(proto)) {
    return Read(sequence, state);
  }
  if (const auto* map = onnx_OptionalProto_map_value(proto)) {
    return Read(map, state);
  }
  if (onnx_OptionalProto_has_optional_value(proto)) {
    return Unsupported("an optional cannot hold an optional");
  }
  return Value();
}

Result<Tensor> ReadKeys(const onnx_MapProto* proto) {
  TENON_ASSIGN(const ElementType type,
               ReadElementType(onnx_MapProto_key_type(proto)));
  if (type == ElementType::kInt64) {
    const auto keys = Repeated(onnx_MapProto_keys, proto);
    return Tensor::Borrow(type, {std::ssize(keys)}, keys.data()).Clone();
  }
  if (type != ElementType::kString) {
    return Unsupported("a map's keys are int64 or string, not ", type);
  }
  std::vector<std::string_view> keys;
  for (const auto key : Repeated(onnx_MapProto_string_keys, proto)) {
    keys.push_back(Text(key));
  }
  return Tensor::Vector(keys).Clone();
}

// Joins tensors of one element each into a vector.
Result<Tensor> Joined(std::span<const Value> scalars) {
  const ElementType type =
      scalars.empty() ? ElementType::kFloat32 : scalars[0].tensor().type();
  std::vector<std::byte> bytes;
  for (const Value& scalar : scalars) {
    const Tensor& tensor = scalar.tensor();
    if (!scalar.is_tensor() || tensor.type() != type || tensor.size() != 1) {
      return Unsupported("a map's values are scalars of one type, not ",
                         scalar);
    }
    bytes.insert(bytes.end(), tensor.raw(), tensor.raw() + tensor.bytes());
  }
  return Tensor::Borrow(type, {std::ssize(scalars)}, bytes.data()).Clone();
}

Result<Value> Read(const onnx_MapProto* proto, ReadState& state) {
  TENON_ASSIGN(const Tensor keys, ReadKeys(proto));
  Value scalars;
  if (const auto* sequence = onnx_MapProto_values(proto)) {
    TENON_ASSIGN(scalars, Read(sequence, state));
  }
  TENON_ASSIGN(const Tensor values, Joined(scalars.items()));
  if (keys.size() != values.size()) {
    return Invalid("a map has ", keys.size(), " keys but ", values.size(),
                   " values");
  }
  return Value::Map(keys, values);
}

// Decodes the message that `type` calls for, and gives it and its name to
// `use`.
template <typename T, typename Use>
Result<T> WithMessage(const std::string& path, const ValueType& type, Use use) {
  const auto decode = [&]<typename Proto>(upb_StringView (*name)(const Proto*),
                                          const upb_MiniTable& layout,
                                          std::string_view kind) -> Result<T> {
    TENON_ASSIGN(const MessageFile file, MessageFile::Open(path, layout));
    Decoder decoder;
    TENON_ASSIGN(const Proto* proto,
                 decoder.Decode<Proto>(layout, file.bytes(), path, kind));
    file.ReleaseNumbers();
    ReadState state{path, &file};
    Result<T> result = use(proto, Text(name(proto)), state);
    TENON_TRY(result.status().At(path));
    return result;
  };
  if (type.optional) {
    return decode(onnx_OptionalProto_name, onnx__OptionalProto_msg_init,
                  "optional");
  }
  if (type.sequence) {
    return decode(onnx_SequenceProto_name, onnx__SequenceProto_msg_init,
                  "sequence");
  }
  if (type.is_map()) {
    return decode(onnx_MapProto_name, onnx__MapProto_msg_init, "map");
  }
  return decode(onnx_TensorProto_name, onnx__TensorProto_msg_init, "tensor");
}

}  // namespace

Result<Value> ReadValue(const std::string& path, const ValueType& type) {
  Result<Value> value = WithMessage<Value>(
      path, type, [](const auto* proto, auto /*name*/, ReadState& state) {
        return Read(proto, state);
      });
  if (!value.ok() || !type.is_map()) return value;
  // An empty map does not say what its values would be, and was read as floats.
  return value->Transform([&](const Tensor& tensor) -> Result<Tensor> {
    if (tensor.size() > 0 || !IsFloat(tensor.type())) return tensor;
    return Tensor::Allocate(type.element, {0});
  });
}

std::string ReadValueName(const std::string& path, const ValueType& type) {
  const auto name = WithMessage<std::string>(
      path, type, [](auto /*proto*/, auto name, ReadState& /*state*/) {
        return std::string(name);
      });
  return name.ok() ? *name : "";
}

}  // namespace tenon::onnx

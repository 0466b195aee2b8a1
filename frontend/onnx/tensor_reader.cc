#include "frontend/onnx/tensor_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/onnx/external_data.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/shape.h"

namespace tenon::onnx {
namespace {

static_assert(std::endian::native == std::endian::little,
              "ONNX stores tensors little-endian");

// What a message says of its tensor. Nothing is allocated for one until the
// message has shown that much data.
struct Layout {
  ElementType type;
  Shape shape;
  const Allocator& allocator;

  // ONNX packs elements of under a byte, the first in the lowest bits.
  size_t stored_bytes() const {
    return CeilDiv(Product(shape) * BitsOf(type), 8);
  }

  Status Expect(size_t needed, size_t found, std::string_view what) const {
    if (found == needed) return Ok();
    return Invalid(type, shape, " needs ", needed, " ", what, ", but has ",
                   found);
  }
};

// Turns the stored bytes at the start of a tensor's memory into its elements.
Tensor Unpacked(Tensor tensor) {
  auto* bytes = reinterpret_cast<uint8_t*>(tensor.mutable_raw());
  const int64_t size = tensor.size();
  if (tensor.type() == ElementType::kBool) {
    for (int64_t i = 0; i < size; ++i) bytes[i] = bytes[i] != 0;
  } else if (const int bits = BitsOf(tensor.type()); bits < 8) {
    // Backwards, so that no byte is overwritten before it is read.
    for (int64_t i = size; i-- > 0;) {
      const int64_t first = i * bits / 8, shift = i * bits % 8;
      const int next = shift + bits > 8 ? bytes[first + 1] : 0;
      bytes[i] = ((next << 8 | bytes[first]) >> shift) & ((1 << bits) - 1);
    }
  }
  return tensor;
}

// `copy` puts the stored bytes at the address that it is given.
Result<Tensor> FromBytes(const Layout& layout,
                         FunctionRef<Status(std::byte*)> copy) {
  Tensor tensor = Tensor::Borrow(layout.type, layout.shape, nullptr);
  TENON_ASSIGN(const Buffer buffer, layout.allocator.Allocate(tensor.bytes()));
  tensor.Bind(buffer.get(), buffer);
  TENON_TRY(copy(buffer.get()));
  return Unpacked(tensor);
}

Result<Tensor> FromRawData(const Layout& layout,
                           std::span<const std::byte> bytes,
                           const MessageFile* file) {
  TENON_TRY(layout.Expect(layout.stored_bytes(), bytes.size(), "bytes"));
  return FromBytes(layout, [&](std::byte* target) {
    if (file != nullptr) return file->CopyRawData(bytes, target);
    std::ranges::copy(bytes, target);
    return Ok();
  });
}

// Each number carries as many of the stored bytes as fit one element, in its
// low end: a float16 is the low half of an int32, a complex64 is two floats.
template <typename Number>
Result<Tensor> FromNumbers(const Layout& layout,
                           std::span<const Number> numbers) {
  const size_t width = std::min(sizeof(Number), SizeOf(layout.type));
  TENON_TRY(
      layout.Expect(layout.stored_bytes() / width, numbers.size(), "values"));
  TENON_ASSIGN(Tensor tensor, Tensor::Allocate(layout.type, layout.shape));
  std::byte* next = tensor.mutable_raw();
  if (width == sizeof(Number)) {
    std::ranges::copy(std::as_bytes(numbers), next);
    return tensor;
  }
  for (Number number : numbers) {
    if (layout.type == ElementType::kBool) number = number != 0;
    std::memcpy(next, &number, width);
    next += width;
  }
  return Unpacked(tensor);
}

// Unlike the other small types, the 6-bit ones are not packed into numbers.
Result<Tensor> FromSixBitCodes(const Layout& layout,
                               std::span<const int32_t> codes) {
  TENON_TRY(layout.Expect(Product(layout.shape), codes.size(), "values"));
  TENON_ASSIGN(Tensor tensor, Tensor::Allocate(layout.type, layout.shape));
  std::byte* next = tensor.mutable_raw();
  for (const int32_t code : codes) {
    if (code < 0 || code >= 64)
      return Invalid(code, " is not a code of ", layout.type);
    *next++ = static_cast<std::byte>(code);
  }
  return tensor;
}

Result<Tensor> FromStrings(const Layout& layout,
                           std::span<const upb_StringView> strings) {
  TENON_TRY(layout.Expect(Product(layout.shape), strings.size(), "strings"));
  std::vector<std::string_view> views(strings.size());
  std::ranges::transform(strings, views.begin(), Text);
  return Tensor::Borrow(layout.type, layout.shape, views.data()).Clone();
}

Result<Tensor> FromTypedField(const Layout& layout,
                              const onnx_TensorProto* proto) {
  switch (layout.type) {
    case ElementType::kFloat32:
    case ElementType::kComplex64:
      return FromNumbers(layout, Repeated(onnx_TensorProto_float_data, proto));
    case ElementType::kFloat64:
    case ElementType::kComplex128:
      return FromNumbers(layout, Repeated(onnx_TensorProto_double_data, proto));
    case ElementType::kInt64:
      return FromNumbers(layout, Repeated(onnx_TensorProto_int64_data, proto));
    case ElementType::kUint32:
    case ElementType::kUint64:
      return FromNumbers(layout, Repeated(onnx_TensorProto_uint64_data, proto));
    case ElementType::kFloat6E2M3:
    case ElementType::kFloat6E3M2:
      return FromSixBitCodes(layout,
                             Repeated(onnx_TensorProto_int32_data, proto));
    default:
      return FromNumbers(layout, Repeated(onnx_TensorProto_int32_data, proto));
  }
}

Status CountExpansion(size_t bytes, ReadState& state) {
  state.expanded_bytes += static_cast<int64_t>(bytes);
  const int64_t limit = state.limits.constant_bytes;
  if (state.expanded_bytes - 2 * state.stored_bytes <= limit) return Ok();
  return PastLimit(
      StatusCode::kInvalid,
      StrCat("constants expand to ", state.expanded_bytes, " bytes"),
      "constant_bytes", limit);
}

Result<Tensor> FromExternalData(const Layout& layout,
                                const onnx_TensorProto* proto,
                                ReadState& state) {
  const size_t bytes = layout.stored_bytes();
  TENON_ASSIGN(const ExternalData data,
               OpenExternalData(proto, bytes, state.path, state.data_folder,
                                state.versions));
  if (state.data_files.insert(data.path).second)
    state.stored_bytes += data.file.version().size;
  TENON_TRY(CountExpansion(bytes, state));
  return FromBytes(layout, [&](std::byte* target) {
    return data.file.ReadInto({target, bytes}, data.offset);
  });
}

// Where the `item`th value of a sparse tensor goes in the dense one. `indices`
// holds either such offsets or one row of coordinates for each value.
Result<int64_t> DenseOffset(const Tensor& indices, int64_t item,
                            const Shape& shape) {
  const Shape extents = indices.rank() == 1 ? Shape{Product(shape)} : shape;
  const auto index =
      indices.values<int64_t>().subspan(item * extents.size(), extents.size());
  int64_t offset = 0;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    if (index[axis] < 0 || index[axis] >= extents[axis]) {
      return Invalid("sparse index ", index, " is out of range for shape ",
                     shape);
    }
    offset = offset * extents[axis] + index[axis];
  }
  return offset;
}

Status Scatter(const Tensor& values, const Tensor& indices, Tensor& dense) {
  const int64_t count = values.size();
  const auto rank = static_cast<int64_t>(dense.rank());
  if (values.rank() != 1 || indices.type() != ElementType::kInt64 ||
      (indices.shape() != Shape{count} &&
       indices.shape() != Shape{count, rank})) {
    return Invalid("sparse values ", values, " and indices ", indices,
                   " do not describe a tensor of shape ", dense.shape());
  }
  const size_t width = SizeOf(dense.type());
  for (int64_t item = 0; item < count; ++item) {
    TENON_ASSIGN(const int64_t offset,
                 DenseOffset(indices, item, dense.shape()));
    std::memcpy(dense.mutable_raw() + offset * width,
                values.raw() + item * width, width);
  }
  return Ok();
}

}  // namespace

Result<ElementType> ReadElementType(int32_t number) {
  if (number < 0 || number > kLastElementType) {
    return Unsupported("element type ", number, " is unknown");
  }
  return static_cast<ElementType>(number);
}

Result<Tensor> ReadTensor(const onnx_TensorProto* proto, ReadState& state) {
  TENON_ASSIGN(const ElementType type,
               ReadElementType(onnx_TensorProto_data_type(proto)));
  if (type == ElementType::kUndefined) {
    return Invalid("the tensor has no element type");
  }
  if (onnx_TensorProto_has_segment(proto)) {
    return Unsupported("tensors stored in segments are not supported");
  }
  const Layout layout{type, Shape(Repeated(onnx_TensorProto_dims, proto)),
                      *state.allocator};
  TENON_TRY(CheckedBytes(layout.type, layout.shape).status());

  if (type == ElementType::kString) {
    return FromStrings(layout, Repeated(onnx_TensorProto_string_data, proto));
  }
  if (onnx_TensorProto_data_location(proto) == onnx_TensorProto_EXTERNAL) {
    return FromExternalData(layout, proto, state);
  }
  const std::string_view raw = Text(onnx_TensorProto_raw_data(proto));
  if (raw.empty()) return FromTypedField(layout, proto);
  return FromRawData(layout, std::as_bytes(std::span(raw)), state.file);
}

Result<Tensor> ReadTensor(const onnx_SparseTensorProto* proto,
                          ReadState& state) {
  if (!onnx_SparseTensorProto_has_values(proto)) {
    return Invalid("the sparse tensor has no values");
  }
  TENON_ASSIGN(const Tensor values,
               ReadTensor(onnx_SparseTensorProto_values(proto), state));
  const Shape shape(Repeated(onnx_SparseTensorProto_dims, proto));
  TENON_ASSIGN(const size_t bytes, CheckedBytes(values.type(), shape));
  TENON_TRY(CountExpansion(bytes, state));
  TENON_ASSIGN(Tensor dense, Tensor::Allocate(values.type(), shape));
  std::fill_n(dense.mutable_raw(), dense.bytes(), std::byte{0});
  if (values.size() == 0) return dense;

  if (!onnx_SparseTensorProto_has_indices(proto)) {
    return Invalid("the sparse tensor has no indices");
  }
  TENON_ASSIGN(const Tensor indices,
               ReadTensor(onnx_SparseTensorProto_indices(proto), state));
  TENON_TRY(Scatter(values, indices, dense));
  // Scattered strings still point into `values`.
  if (dense.type() == ElementType::kString) return dense.Clone();
  return dense;
}

}  // namespace tenon::onnx

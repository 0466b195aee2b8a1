#include "tools/cli/npy.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/shape.h"
#include "runtime/base/utf8.h"
#include "runtime/platform/input_file.h"
#include "tools/cli/elements.h"
#include "tools/cli/npy_header.h"
#include "tools/cli/write_file.h"

namespace tenon::cli {
namespace {

using enum ElementType;

struct NumpyType {
  ElementType type;
  char kind;
};

constexpr NumpyType kNumpyTypes[] = {
    {kBool, 'b'},      {kInt8, 'i'},       {kInt16, 'i'},   {kInt32, 'i'},
    {kInt64, 'i'},     {kUint8, 'u'},      {kUint16, 'u'},  {kUint32, 'u'},
    {kUint64, 'u'},    {kFloat16, 'f'},    {kFloat32, 'f'}, {kFloat64, 'f'},
    {kComplex64, 'c'}, {kComplex128, 'c'},
};

std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Zero for a type that has no letter of its own.
char KindOf(ElementType type) {
  const auto* found = std::ranges::find(kNumpyTypes, type, &NumpyType::type);
  return found == std::end(kNumpyTypes) ? 0 : found->kind;
}

bool NumpyLacks(ElementType type) { return IsReal(type) && !IsPlain(type); }

ElementType StandInFor(ElementType type) {
  if (IsFloat(type)) return kFloat32;
  return type == kInt4 || type == kInt2 ? kInt8 : kUint8;
}

Result<ElementType> TypeOf(const NpyHeader& header, ElementType wanted) {
  if (header.kind == 'S' || header.kind == 'U') return kString;
  for (const auto [type, kind] : kNumpyTypes) {
    if (kind == header.kind && SizeOf(type) == header.item_bytes) return type;
  }
  // ml_dtypes saves its types as untyped bytes, but float8e5m2 as "f1".
  if (header.kind == 'f' && header.item_bytes == 1) return kFloat8E5M2;
  if (header.kind == 'V' && NumpyLacks(wanted) &&
      SizeOf(wanted) == header.item_bytes) {
    return wanted;
  }
  return Unsupported("ONNX has no type for NumPy's \"",
                     std::string_view(&header.kind, 1), header.item_bytes,
                     "\"");
}

// Copies the items to `target` in row-major order and little-endian.
void Rearrange(const NpyHeader& header, std::string_view data, char* target) {
  const size_t width = header.item_bytes;
  if (header.fortran_order) {
    const Shape strides = Strides(header.shape);
    for (size_t item = 0; item * width < data.size(); ++item) {
      size_t offset = 0;
      for (size_t axis = 0, rest = item; axis < strides.size(); ++axis) {
        offset += rest % header.shape[axis] * strides[axis];
        rest /= header.shape[axis];
      }
      data.copy(target + offset * width, width, item * width);
    }
  } else {
    data.copy(target, data.size());
  }
  if (header.big_endian && header.kind != 'S') {
    const size_t word = header.kind == 'U'   ? sizeof(char32_t)
                        : header.kind == 'c' ? width / 2
                                             : width;
    for (size_t at = 0; at < data.size(); at += word) {
      std::reverse(target + at, target + at + word);
    }
  }
}

// NumPy pads each string with zeros to the width of the longest.
template <typename Char>
Result<Tensor> ParseStrings(const NpyHeader& header, std::string_view data) {
  std::basic_string<Char> padded(data.size() / sizeof(Char), 0);
  Rearrange(header, data, reinterpret_cast<char*>(padded.data()));
  const size_t width = header.item_bytes / sizeof(Char);
  std::vector<std::string> strings;
  for (size_t at = 0; at < padded.size(); at += width) {
    std::basic_string<Char> text = padded.substr(at, width);
    text.erase(text.find_last_not_of(Char{0}) + 1);
    if constexpr (sizeof(Char) == 1) {
      strings.push_back(text);
    } else {
      strings.push_back(ToUtf8(text));
    }
  }
  const std::vector<std::string_view> views(strings.begin(), strings.end());
  return Tensor::Borrow(kString, header.shape, views.data()).Clone();
}

Result<Tensor> ParseNumbers(const NpyHeader& header, ElementType type,
                            std::string_view data) {
  TENON_ASSIGN(Tensor tensor, Tensor::Allocate(type, header.shape));
  const std::span bytes(reinterpret_cast<char*>(tensor.mutable_raw()),
                        data.size());
  Rearrange(header, data, bytes.data());
  if (type == kBool) {
    for (char& byte : bytes) byte = static_cast<char>(byte != 0);
  } else if (BitsOf(type) < 8) {
    for (char& byte : bytes) byte &= (1 << BitsOf(type)) - 1;
  }
  return tensor;
}

Result<Tensor> NarrowedExactly(const Tensor& wide, ElementType type) {
  TENON_ASSIGN(Tensor narrow, Converted(wide, type));
  const std::vector<double> before = AsDoubles(wide);
  const std::vector<double> after = AsDoubles(narrow);
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] != after[i] &&
        !(std::isnan(before[i]) && std::isnan(after[i]))) {
      return Invalid(type, " cannot hold ", ToText(ElementAt(wide, i)),
                     " exactly; round the array to that type first");
    }
  }
  return narrow;
}

Status WriteArray(const std::string& path, const NpyHeader& header,
                  std::span<const std::byte> data) {
  return ReplaceFile(path, {FormatNpyHeader(header), AsText(data)});
}

template <typename Strings>
Status WritePadded(const std::string& path, char kind, const Shape& shape,
                   const Strings& strings) {
  using Char = Strings::value_type::value_type;
  size_t width = 1;
  for (const auto& text : strings) width = std::max(width, text.size());
  std::vector<Char> padded(strings.size() * width);
  for (size_t i = 0; i < strings.size(); ++i) {
    strings[i].copy(&padded[i * width], width);
  }
  return WriteArray(
      path, {.kind = kind, .item_bytes = width * sizeof(Char), .shape = shape},
      std::as_bytes(std::span(padded)));
}

// As text, or as bytes if any string is not UTF-8.
Status WriteStrings(const std::string& path, const Tensor& tensor) {
  const auto strings = tensor.values<std::string_view>();
  std::vector<std::u32string> texts;
  for (const std::string_view bytes : strings) {
    const std::optional<std::u32string> text = FromUtf8(bytes);
    if (!text) return WritePadded(path, 'S', tensor.shape(), strings);
    texts.push_back(*text);
  }
  return WritePadded(path, 'U', tensor.shape(), texts);
}

// Cuts `data` down to the items, and returns their type.
Result<ElementType> TakeItems(const NpyHeader& header, ElementType wanted,
                              std::string_view& data) {
  TENON_ASSIGN(const ElementType type, TypeOf(header, wanted));
  TENON_TRY(CheckedBytes(type, header.shape).status());
  if (header.item_bytes == 0) return Invalid("its items have no width");
  const auto count = static_cast<size_t>(Product(header.shape));
  if (data.size() / header.item_bytes < count) {
    return Invalid("it is truncated: ", data.size(), " bytes are too few for ",
                   type, header.shape);
  }
  data = data.substr(0, count * header.item_bytes);
  return type;
}

}  // namespace

bool IsPlain(ElementType type) { return KindOf(type) != 0; }

Result<Tensor> ParsePlainNpy(std::string_view data, ElementType wanted) {
  TENON_ASSIGN(const NpyHeader header, TakeNpyHeader(data));
  TENON_ASSIGN(const ElementType type, TakeItems(header, wanted, data));
  if (type == kString) return Invalid("it holds strings, not ", wanted);
  return ParseNumbers(header, type, data);
}

Result<Tensor> ParseNpy(std::string_view data, ElementType wanted) {
  TENON_ASSIGN(const NpyHeader header, TakeNpyHeader(data));
  TENON_ASSIGN(const ElementType type, TakeItems(header, wanted, data));
  if (header.kind == 'S') return ParseStrings<char>(header, data);
  if (header.kind == 'U') return ParseStrings<char32_t>(header, data);
  TENON_ASSIGN(Tensor tensor, ParseNumbers(header, type, data));
  if (NumpyLacks(wanted) && type == StandInFor(wanted)) {
    return NarrowedExactly(tensor, wanted);
  }
  return tensor;
}

Result<Tensor> ReadNpy(const std::string& path, ElementType wanted,
                       decltype(&ParseNpy) parse) {
  TENON_ASSIGN(const auto file, InputFile::Open(path));
  TENON_ASSIGN(const Buffer bytes, Host().Allocate(file.size()));
  TENON_TRY(file.ReadInto({bytes.get(), file.size()}, 0));
  Result<Tensor> tensor = parse(AsText({bytes.get(), file.size()}), wanted);
  TENON_TRY(tensor.status().At(path));
  return tensor;
}

Status WriteNpy(const std::string& path, const Tensor& tensor) {
  const ElementType type = tensor.type();
  if (type == kString) return WriteStrings(path, tensor);
  if (NumpyLacks(type)) {
    TENON_ASSIGN(const Tensor wide, Converted(tensor, StandInFor(type)));
    return WritePlainNpy(path, wide);
  }
  return WritePlainNpy(path, tensor);
}

Status WritePlainNpy(const std::string& path, const Tensor& tensor) {
  const ElementType type = tensor.type();
  return WriteArray(path,
                    {.kind = KindOf(type),
                     .item_bytes = SizeOf(type),
                     .shape = tensor.shape()},
                    {tensor.raw(), tensor.bytes()});
}

}  // namespace tenon::cli

// The types of tensor elements, and the C++ types that hold them.
//
// Every element has its own address: the types of under 8 bits take a byte
// each, with the value in its low bits and zeros above, as in ml_dtypes. A
// string is a view of bytes that something else keeps alive. So every element
// is trivially copyable, and operators that only move data need only its size.

#ifndef TENON_RUNTIME_ELEMENT_TYPE_H_
#define TENON_RUNTIME_ELEMENT_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon {

// Numbered as in ONNX's TensorProto.DataType.
enum class ElementType : uint8_t {
  kUndefined = 0,
  kFloat32 = 1,
  kUint8 = 2,
  kInt8 = 3,
  kUint16 = 4,
  kInt16 = 5,
  kInt32 = 6,
  kInt64 = 7,
  kString = 8,
  kBool = 9,
  kFloat16 = 10,
  kFloat64 = 11,
  kUint32 = 12,
  kUint64 = 13,
  kComplex64 = 14,
  kComplex128 = 15,
  kBFloat16 = 16,
  kFloat8E4M3FN = 17,
  kFloat8E4M3FNUZ = 18,
  kFloat8E5M2 = 19,
  kFloat8E5M2FNUZ = 20,
  kUint4 = 21,
  kInt4 = 22,
  kFloat4E2M1 = 23,
  kFloat8E8M0 = 24,
  kUint2 = 25,
  kInt2 = 26,
  kFloat6E2M3 = 27,
  kFloat6E3M2 = 28,
};

inline constexpr int kLastElementType =
    static_cast<int>(ElementType::kFloat6E3M2);

// "float32", "int64", "float8e4m3fn" and so on.
std::string_view Name(ElementType type);
void AppendTo(std::string& out, ElementType type);

// The bytes that an element takes in a tensor, and the bits that carry it.
size_t SizeOf(ElementType type);
int BitsOf(ElementType type);

bool IsFloat(ElementType type);
bool IsInteger(ElementType type);  // Not bool.

inline bool IsNarrowFloat(ElementType type) {
  return IsFloat(type) && BitsOf(type) < 32;
}

// A number in a format that C++ has no arithmetic for.
template <ElementType kType, typename Bits>
struct Encoded {
  Bits bits;
};

using Float16 = Encoded<ElementType::kFloat16, uint16_t>;
using BFloat16 = Encoded<ElementType::kBFloat16, uint16_t>;
using Float8E4M3FN = Encoded<ElementType::kFloat8E4M3FN, uint8_t>;
using Float8E4M3FNUZ = Encoded<ElementType::kFloat8E4M3FNUZ, uint8_t>;
using Float8E5M2 = Encoded<ElementType::kFloat8E5M2, uint8_t>;
using Float8E5M2FNUZ = Encoded<ElementType::kFloat8E5M2FNUZ, uint8_t>;
using Uint4 = Encoded<ElementType::kUint4, uint8_t>;
using Int4 = Encoded<ElementType::kInt4, uint8_t>;
using Float4E2M1 = Encoded<ElementType::kFloat4E2M1, uint8_t>;
using Float8E8M0 = Encoded<ElementType::kFloat8E8M0, uint8_t>;
using Uint2 = Encoded<ElementType::kUint2, uint8_t>;
using Int2 = Encoded<ElementType::kInt2, uint8_t>;
using Float6E2M3 = Encoded<ElementType::kFloat6E2M3, uint8_t>;
using Float6E3M2 = Encoded<ElementType::kFloat6E3M2, uint8_t>;

template <typename T>
struct Complex {
  T real;
  T imaginary;
};

// The element type that the C++ type T holds.
template <typename T>
inline constexpr ElementType kElementTypeOf = ElementType::kUndefined;
template <ElementType kType, typename Bits>
// NOLINTNEXTLINE(google-readability-casting): the compiler makes the cast.
inline constexpr ElementType kElementTypeOf<Encoded<kType, Bits>> = kType;
template <>
inline constexpr ElementType kElementTypeOf<float> = ElementType::kFloat32;
template <>
inline constexpr ElementType kElementTypeOf<uint8_t> = ElementType::kUint8;
template <>
inline constexpr ElementType kElementTypeOf<int8_t> = ElementType::kInt8;
template <>
inline constexpr ElementType kElementTypeOf<uint16_t> = ElementType::kUint16;
template <>
inline constexpr ElementType kElementTypeOf<int16_t> = ElementType::kInt16;
template <>
inline constexpr ElementType kElementTypeOf<int32_t> = ElementType::kInt32;
template <>
inline constexpr ElementType kElementTypeOf<int64_t> = ElementType::kInt64;
template <>
inline constexpr ElementType kElementTypeOf<std::string_view> =
    ElementType::kString;
template <>
inline constexpr ElementType kElementTypeOf<bool> = ElementType::kBool;
template <>
inline constexpr ElementType kElementTypeOf<double> = ElementType::kFloat64;
template <>
inline constexpr ElementType kElementTypeOf<uint32_t> = ElementType::kUint32;
template <>
inline constexpr ElementType kElementTypeOf<uint64_t> = ElementType::kUint64;
template <>
inline constexpr ElementType kElementTypeOf<Complex<float>> =
    ElementType::kComplex64;
template <>
inline constexpr ElementType kElementTypeOf<Complex<double>> =
    ElementType::kComplex128;

}  // namespace tenon

#endif  // TENON_RUNTIME_ELEMENT_TYPE_H_

#include "frontend/python/dlpack.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tenon {
namespace {

namespace nb = nanobind;
using Code = nb::dlpack::dtype_code;
using HostArray = nb::ndarray<nb::device::cpu>;

// The same memory, as elements of another type of the same size.
template <typename Array>
Array Retyped(const HostArray& array, nb::dlpack::dtype type) {
  const std::vector<size_t> shape(array.shape_ptr(),
                                  array.shape_ptr() + array.ndim());
  const nb::capsule owner(new HostArray(array), [](void* source) noexcept {
    delete static_cast<HostArray*>(source);
  });
  return Array(array.data(), shape.size(), shape.data(), owner,
               array.stride_ptr(), type, nb::device::cpu::value);
}

nb::tuple ImportBits(const HostArray& tensor) {
  const ElementType type = FromDlpackType(tensor.dtype());
  const nb::dlpack::dtype bits = {static_cast<uint8_t>(Code::UInt),
                                  tensor.dtype().bits, 1};
  return nb::make_tuple(Retyped<nb::ndarray<nb::numpy>>(tensor, bits),
                        static_cast<int>(type));
}

nb::ndarray<> ExportBits(const HostArray& bits, uint8_t number) {
  const nb::dlpack::dtype type = DlpackType(ElementType{number});
  if (type.lanes == 0 || type.bits != bits.dtype().bits)
    throw nb::buffer_error("DLPack has no type for this tensor's elements");
  return Retyped<nb::ndarray<>>(bits, type);
}

}  // namespace

nb::dlpack::dtype DlpackType(ElementType type) {
  using enum ElementType;
  const auto as = [&](Code code) {
    return nb::dlpack::dtype{static_cast<uint8_t>(code),
                             static_cast<uint8_t>(8 * SizeOf(type)), 1};
  };
  if (type == kBool) return as(Code::Bool);
  if (type == kBFloat16) return as(Code::Bfloat);
  if (type == kFloat8E4M3FN) return as(Code::Float8_E4M3FN);
  if (type == kFloat8E4M3FNUZ) return as(Code::Float8_E4M3FNUZ);
  if (type == kFloat8E5M2) return as(Code::Float8_E5M2);
  if (type == kFloat8E5M2FNUZ) return as(Code::Float8_E5M2FNUZ);
  if (type == kFloat8E8M0) return as(Code::Float8_E8M0FNU);
  if (type == kComplex64 || type == kComplex128) return as(Code::Complex);
  if (IsFloat(type) && BitsOf(type) >= 16) return as(Code::Float);
  if (IsInteger(type) && BitsOf(type) >= 8)
    return as(Name(type).starts_with('u') ? Code::UInt : Code::Int);
  return {};
}

ElementType FromDlpackType(nb::dlpack::dtype type) {
  for (uint8_t number = 1; number <= kLastElementType && type.lanes > 0;
       ++number) {
    if (DlpackType(ElementType{number}) == type) return ElementType{number};
  }
  throw nb::value_error("ONNX has no type for this tensor's elements");
}

void DefineDlpack(nb::module_& module) {
  module.def("import_bits", ImportBits);
  module.def("export_bits", ExportBits, nb::rv_policy::reference);
}

}  // namespace tenon

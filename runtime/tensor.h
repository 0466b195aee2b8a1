// A dense, row-major array on some device. Copying a Tensor shares its memory.

#ifndef TENON_RUNTIME_TENSOR_H_
#define TENON_RUNTIME_TENSOR_H_

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/element_type.h"

namespace tenon {

// The bytes of a tensor, or an error if an extent is negative or the extents
// that are not zero multiply to more than any machine holds.
Result<size_t> CheckedBytes(ElementType type, const Shape& shape);

class Tensor {
 public:
  Tensor() = default;

  // A tensor that owns its memory. The elements are not initialised.
  static Result<Tensor> Allocate(ElementType type, const Shape& shape,
                                 const Device& device = Host());

  // A tensor over the caller's memory, which must be aligned for the type and
  // outlive its use. Tenon never writes to an input.
  static Tensor Borrow(ElementType type, const Shape& shape, const void* data,
                       const Device& device = Host());

  // Small host tensors that own their elements. `values` fills `shape` exactly.
  template <typename T>
  static Tensor Of(const Shape& shape, const std::vector<T>& values) {
    assert(std::ssize(values) == Product(shape));
    Tensor tensor = Small(kElementTypeOf<T>, shape);
    std::copy(values.begin(), values.end(), tensor.mutable_data<T>());
    return tensor;
  }
  template <typename T>
  static Tensor Vector(const std::vector<T>& values) {
    return Of<T>({std::ssize(values)}, values);
  }
  template <typename T>
  static Tensor Scalar(T value) {
    return Of<T>({}, {value});
  }

  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  size_t rank() const { return shape_.size(); }
  int64_t size() const { return Product(shape_); }
  size_t bytes() const { return size() * SizeOf(type_); }
  const Device& device() const { return *device_; }

  const std::byte* raw() const { return data_; }
  std::byte* mutable_raw() { return data_; }

  template <typename T>
  const T* data() const {
    assert(type_ == kElementTypeOf<T>);
    return reinterpret_cast<const T*>(data_);
  }
  template <typename T>
  T* mutable_data() {
    assert(type_ == kElementTypeOf<T>);
    return reinterpret_cast<T*>(data_);
  }
  template <typename T>
  std::span<const T> values() const {
    return {data<T>(), static_cast<size_t>(size())};
  }

  // What keeps the elements alive. Null for a borrowed tensor.
  const Buffer& owner() const { return owner_; }

  // The same elements under a shape of the same size.
  Tensor Reshaped(const Shape& shape) const;

  // A copy of a host tensor that shares nothing with it, not even the bytes of
  // its strings.
  Result<Tensor> Clone() const;

  // Points at other memory. This is how the executor fills its slots.
  void Bind(const std::byte* data, Buffer owner = nullptr) {
    data_ = const_cast<std::byte*>(data);
    owner_ = std::move(owner);
  }

 private:
  static Tensor Small(ElementType type, const Shape& shape);

  ElementType type_ = ElementType::kUndefined;
  Shape shape_;
  std::byte* data_ = nullptr;
  Buffer owner_;
  const Device* device_ = &Host();
};

// Whether two host tensors have the same type, shape and bits.
bool operator==(const Tensor& a, const Tensor& b);

// Prints the type and shape, as in float32[2,3].
void AppendTo(std::string& out, const Tensor& tensor);

}  // namespace tenon

#endif  // TENON_RUNTIME_TENSOR_H_

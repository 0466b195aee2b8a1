#include "runtime/tensor.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace tenon {
namespace {

// Far above any address space, and far enough below 2^63 that sums of sizes and
// offsets cannot overflow.
constexpr int64_t kMostBytes = int64_t{1} << 56;

// One buffer holds the views and, after them, the bytes that they point at.
Result<Tensor> CloneStrings(const Tensor& source) {
  uint64_t bytes = source.bytes();
  for (const auto text : source.values<std::string_view>()) {
    bytes += text.size();
  }
  TENON_ASSIGN(const Buffer buffer, Host().Allocate(bytes));
  Tensor copy = source;
  copy.Bind(buffer.get(), buffer);
  auto* view = copy.mutable_data<std::string_view>();
  auto* next = reinterpret_cast<char*>(buffer.get() + source.bytes());
  for (const auto text : source.values<std::string_view>()) {
    *view++ = {next, text.size()};
    next = std::ranges::copy(text, next).out;
  }
  return copy;
}

}  // namespace

Result<size_t> CheckedBytes(ElementType type, const Shape& shape) {
  auto bytes = static_cast<int64_t>(SizeOf(type));
  bool empty = false;
  for (const int64_t extent : shape) {
    if (extent < 0) return Invalid("shape ", shape, " has a negative extent");
    if (extent == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(bytes, extent, &bytes) ||
               bytes > kMostBytes) {
      return Invalid("a tensor of ", type, shape, " is too large");
    }
  }
  if constexpr (kIs32Bit)
    TENON_TRY(CheckAddressable(bytes).At("a tensor of ", type, shape));
  return static_cast<size_t>(empty ? 0 : bytes);
}

Result<Tensor> Tensor::Allocate(ElementType type, const Shape& shape,
                                const Device& device) {
  TENON_ASSIGN(const size_t bytes, CheckedBytes(type, shape));
  TENON_ASSIGN(const Buffer buffer, device.Allocate(bytes));
  Tensor tensor = Borrow(type, shape, nullptr, device);
  tensor.Bind(buffer.get(), buffer);
  return tensor;
}

Tensor Tensor::Borrow(ElementType type, const Shape& shape, const void* data,
                      const Device& device) {
  Tensor tensor;
  tensor.type_ = type;
  tensor.shape_ = shape;
  tensor.device_ = &device;
  tensor.Bind(static_cast<const std::byte*>(data));
  return tensor;
}

Tensor Tensor::Small(ElementType type, const Shape& shape) {
  Tensor tensor = Borrow(type, shape, nullptr);
  const Buffer buffer(new std::byte[tensor.bytes()],
                      std::default_delete<std::byte[]>());
  tensor.Bind(buffer.get(), buffer);
  return tensor;
}

Tensor Tensor::Reshaped(const Shape& shape) const {
  assert(Product(shape) == size());
  Tensor view = *this;
  view.shape_ = shape;
  return view;
}

Result<Tensor> Tensor::Clone() const {
  assert(device_ == &Host());
  if (type_ == ElementType::kString) return CloneStrings(*this);
  TENON_ASSIGN(Tensor copy, Allocate(type_, shape_));
  std::copy_n(data_, bytes(), copy.data_);
  return copy;
}

bool operator==(const Tensor& a, const Tensor& b) {
  if (a.type() != b.type() || a.shape() != b.shape()) return false;
  if (a.type() == ElementType::kString) {
    return std::ranges::equal(a.values<std::string_view>(),
                              b.values<std::string_view>());
  }
  return a.bytes() == 0 || std::memcmp(a.raw(), b.raw(), a.bytes()) == 0;
}

void AppendTo(std::string& out, const Tensor& tensor) {
  out += StrCat(tensor.type(), tensor.shape());
}

}  // namespace tenon

#include "testing/fuzz/draws.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>
#include "ops/cpu/convert/convert.h"

namespace tenon::fuzz {
namespace {

constexpr int64_t kExtents[] = {1, 0, 2,  3,  4,  5,  6,  7,
                                8, 9, 15, 16, 17, 32, 33, 65};
constexpr int64_t kIntegers[] = {0,
                                 1,
                                 -1,
                                 2,
                                 -2,
                                 3,
                                 -3,
                                 4,
                                 -4,
                                 5,
                                 6,
                                 7,
                                 8,
                                 -9,
                                 16,
                                 32,
                                 63,
                                 64,
                                 100,
                                 -128,
                                 255,
                                 256,
                                 4096,
                                 65536,
                                 INT32_MAX,
                                 INT32_MIN,
                                 1LL << 31,
                                 1LL << 32,
                                 1LL << 40,
                                 1LL << 62,
                                 -(1LL << 62),
                                 INT64_MAX,
                                 INT64_MAX - 1,
                                 INT64_MIN,
                                 INT64_MIN + 1};
constexpr float kFloats[] = {0,     1,      -1,       -0.0F,     0.5F,
                             -0.5F, 2,      3.7F,     100,       -1000,
                             1e-7F, 1e-42F, 0x1p31F,  0x1p63F,   -0x1p63F,
                             1e30F, -3e38F, INFINITY, -INFINITY, NAN};
constexpr std::string_view kTexts[] = {"",
                                       "a",
                                       " ",
                                       "-1",
                                       "1e999",
                                       "nan",
                                       "99999999999999999999",
                                       "\xff\xc3",
                                       "榫é",
                                       "(a*)*",
                                       "[",
                                       "Relu",
                                       "Tanh",
                                       "ScaledTanh",
                                       "LEAF",
                                       "BRANCH_EQ",
                                       "ii->i",
                                       "...,...",
                                       "i,j->",
                                       "...ij,jk->...ki",
                                       "ab,bc,cd",
                                       "->"};

// Larger tensors are left empty.
constexpr size_t kMostBytes = 64 << 10;

}  // namespace

size_t Draws::Below(size_t count) {
  size_t number = 0;
  for (size_t reach = 1; reach < count && !bytes_.empty(); reach <<= 8) {
    number = number << 8 | bytes_[0];
    bytes_ = bytes_.subspan(1);
  }
  return number % std::max<size_t>(count, 1);
}

int64_t Draws::Extent() { return Among(kExtents); }
int64_t Draws::Integer() { return Among(kIntegers); }
float Draws::Float() { return Among(kFloats); }
std::string Draws::Text() { return std::string(Among(kTexts)); }

ElementType Draws::ElementFor(const OperandSchema& operand) {
  std::vector<ElementType> allowed;
  for (int code = 1; code <= kLastElementType; ++code) {
    const auto type = static_cast<ElementType>(code);
    if (operand.Allows({type})) allowed.push_back(type);
  }
  return allowed.empty() ? Element() : Among(allowed);
}

Tensor Draws::Fill(ElementType type, const Shape& shape, const Tensor& like) {
  const Result<size_t> bytes = CheckedBytes(type, shape);
  Tensor tensor = *Tensor::Allocate(
      type, bytes.ok() && *bytes <= kMostBytes ? shape : Shape{0});
  Tensor source = like;
  if (like.type() != type || like.size() == 0) {
    source = *Tensor::Allocate(type, {2});
    SetElement(source, 0);
    SetElement(source, 1);
  }
  for (size_t at = 0; at < tensor.bytes(); at += source.bytes())
    std::copy_n(source.raw(), std::min(source.bytes(), tensor.bytes() - at),
                tensor.mutable_raw() + at);
  return *tensor.Clone();
}

Tensor Draws::AnyTensor(ElementType type) {
  Shape shape(Below(6));
  for (int64_t& extent : shape) extent = Extent();
  return Fill(type, shape);
}

void Draws::SetElement(Tensor& tensor, int64_t index) {
  using enum ElementType;
  const ElementType type = tensor.type();
  std::byte* const element = tensor.mutable_raw() + index * SizeOf(type);
  if (type == kString) {
    tensor.mutable_data<std::string_view>()[index] = Among(kTexts);
  } else if (IsFloat(type)) {
    const float number = Float();
    cpu::Convert(kFloat32, &number, type, element, 1);
  } else if (IsInteger(type) || type == kBool) {
    const int64_t number = Integer();
    cpu::Convert(kInt64, &number, type, element, 1);
  } else {
    std::memset(element, 0, SizeOf(type));
  }
}

template <typename T>
std::vector<T> Draws::List(T (Draws::*draw)()) {
  std::vector<T> items(Below(9));
  for (T& item : items) item = (this->*draw)();
  return items;
}

decltype(onnx::Attribute::value) Draws::Attribute(
    const AttributeSchema& schema) {
  using enum AttributeKind;
  switch (schema.kind) {
    case kElementType:
      return static_cast<int64_t>(Element());
    case kFloat:
      return Float();
    case kString:
      return Text();
    case kEnum:
      return std::string(Among(schema.values));
    case kInts:
      return List(&Draws::Integer);
    case kFloats:
      return List(&Draws::Float);
    case kStrings:
      return List(&Draws::Text);
    case kTensor:
      return AnyTensor(Element());
    case kType:
      return ValueType{.element = Element(), .sequence = Below(2) == 1};
    default:
      return Integer();
  }
}

}  // namespace tenon::fuzz

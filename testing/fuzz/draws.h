// Turns a fuzzer's bytes into the values at which code tends to break.

#ifndef TENON_TESTING_FUZZ_DRAWS_H_
#define TENON_TESTING_FUZZ_DRAWS_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>
#include "frontend/onnx/model.h"
#include "ops/core/schema.h"

namespace tenon::fuzz {

class Draws {
 public:
  explicit Draws(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  // Once the bytes run out, these give their first choice.
  size_t Below(size_t count);
  template <typename Items>
  auto& Among(Items& items) {
    return items[Below(std::size(items))];
  }

  int64_t Extent();
  int64_t Integer();
  float Float();
  std::string Text();
  ElementType Element() {
    return static_cast<ElementType>(1 + Below(kLastElementType));
  }
  // A tensor type that the operand allows, if it allows any.
  ElementType ElementFor(const OperandSchema& operand);

  // It has the elements of `like`, over and over, if that is of its type.
  Tensor Fill(ElementType type, const Shape& shape, const Tensor& like = {});
  Tensor AnyTensor(ElementType type);
  void SetElement(Tensor& tensor, int64_t index);

  // Of the schema's kind, which is not a graph, but not always within its
  // bounds.
  decltype(onnx::Attribute::value) Attribute(const AttributeSchema& schema);

 private:
  template <typename T>
  std::vector<T> List(T (Draws::*draw)());

  std::span<const uint8_t> bytes_;
};

}  // namespace tenon::fuzz

#endif  // TENON_TESTING_FUZZ_DRAWS_H_

// What is known of a value before it is computed. Relations map the facts of an
// operator's inputs to those of its outputs.

#ifndef TENON_RUNTIME_FACT_H_
#define TENON_RUNTIME_FACT_H_

#include <cstddef>
#include <optional>
#include <string>

#include "runtime/dim.h"
#include "runtime/tensor.h"
#include "runtime/value_type.h"

namespace tenon {

// Tensors with more elements than this carry no symbolic elements.
inline constexpr int64_t kMostSymbolicElements = 64;

struct Fact {
  // All that there is to know of a host tensor.
  static Fact Of(const Tensor& constant);

  // These require a known rank.
  const Dims& dims() const { return *shape; }
  size_t rank() const { return shape->size(); }

  // The number of elements.
  Dim size() const { return shape ? Product(*shape) : Dim::Unknown(); }

  // The elements of an integer or bool tensor in row-major order, each as well
  // as it is known. Nothing if their number is unknown, or if there are many
  // and the tensor is not constant.
  std::optional<Dims> Integers() const;

  ValueType type;
  // Absent if the rank is unknown. For a container, of the tensors in it.
  std::optional<Dims> shape;
  // The contents. At run time, only of the inputs that decide a shape.
  std::optional<Tensor> constant;
  // The contents of a small integer tensor that is computed from shapes.
  std::optional<Dims> elements;
};

// What holds of a value of which either `a` or `b` holds. They have one type.
Fact Join(const Fact& a, const Fact& b);

// Prints as float32[batch,3], or as float32[...] if the rank is unknown.
void AppendTo(std::string& out, const Fact& fact);

}  // namespace tenon

#endif  // TENON_RUNTIME_FACT_H_

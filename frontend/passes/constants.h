// Reads the numbers in a graph's constants, whatever their type, and their
// shapes.

#ifndef TENON_FRONTEND_PASSES_CONSTANTS_H_
#define TENON_FRONTEND_PASSES_CONSTANTS_H_

#include <optional>
#include <vector>

#include "ops/core/rewriter.h"
#include "runtime/fact.h"

namespace tenon::passes {

// Nothing unless it is a constant of floats or integers.
std::optional<std::vector<double>> Numbers(const Fact& fact);

// Nothing unless it is such a constant with exactly one element.
std::optional<double> SoleNumber(const Fact& fact);

// The least and the greatest magnitude among some numbers that are not zero.
struct Magnitudes {
  double least;
  double greatest;
};

// Of float32 or float64. With a NaN among them, the greatest is NaN.
Magnitudes MagnitudesOf(const Tensor& tensor);

// Whether a constant has one value for each channel of `y`, which are last.
bool IsPerChannel(const Fact& constant, const Fact& y);

// A constant under another shape.
ValueId Reshaped(Rewriter& rewriter, ValueId constant, const Shape& shape);
ValueId AsVector(Rewriter& rewriter, ValueId constant);

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_CONSTANTS_H_

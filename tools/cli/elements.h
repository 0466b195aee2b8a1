// Reads the elements of a tensor of any type, to print or compare them.

#ifndef TENON_TOOLS_CLI_ELEMENTS_H_
#define TENON_TOOLS_CLI_ELEMENTS_H_

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "runtime/base/shape.h"
#include "runtime/base/status.h"
#include "runtime/element_type.h"
#include "runtime/tensor.h"

namespace tenon::cli {

// One element, exactly. A complex number is given as text.
using Element =
    std::variant<bool, int64_t, uint64_t, float, double, std::string>;

Element ElementAt(const Tensor& tensor, int64_t offset);

// The shortest text that tells the element from all others.
std::string ToText(const Element& element);
// The same without an Element, whose code a minimal program can do without.
std::string TextAt(const Tensor& tensor, int64_t offset);

// The coordinates of the element at `offset`.
Shape IndexAt(const Shape& shape, int64_t offset);

// Whether `type` is bool, an integer or a float.
bool IsReal(ElementType type);
bool IsComplex(ElementType type);
// The type of a complex number's parts, or else `type` itself.
ElementType PartOf(ElementType type);

// The elements of a real tensor, or the parts of a complex one in turn.
std::vector<double> AsDoubles(const Tensor& tensor);

// Between a type that NumPy lacks and the float32, int8 or uint8 that stands in
// for it, in either direction.
Result<Tensor> Converted(const Tensor& tensor, ElementType type);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_ELEMENTS_H_

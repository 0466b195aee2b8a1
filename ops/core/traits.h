// What the functions that a spec names as `work` and `permutation` are written
// with.

#ifndef TENON_OPS_CORE_TRAITS_H_
#define TENON_OPS_CORE_TRAITS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "ops/core/operands.h"
#include "ops/core/rewriter.h"
#include "runtime/dim.h"
#include "runtime/value.h"

namespace tenon {

// The argument of a `work` function. Operands have their shapes, but no
// contents unless they decide a shape.
template <typename O>
using Sized = NamedOperands<O, const Value, const Value>;

// A formula's size(x) and dim(x, axis). Both are 0 for an operand that is left
// out, and an axis that it lacks has the extent 1.
namespace work {
double Size(const Tensor* tensor);
double Extent(const Tensor* tensor, int64_t axis);
}  // namespace work

// The argument of a `permutation` function, which edits `op` and `in`. The
// first input has already been replaced, by one whose axis perm[i] is the
// node's axis i. The function returns false if too little is known.
template <typename O>
struct Permuting {
  O& op;
  InputIds<O>& in;
  const Shape& perm;
};

// What valid `axes` are called after the permutation.
std::vector<int64_t> PermutedAxes(std::span<const int64_t> axes,
                                  const Shape& perm);

// The same for an input of int64 that lists axes. If it is left out, they are
// the first `count`. Returns false unless they are known.
bool PermuteAxesInput(ValueId& axes, Dim count, const Shape& perm,
                      Rewriter& rewriter);

}  // namespace tenon

#endif  // TENON_OPS_CORE_TRAITS_H_

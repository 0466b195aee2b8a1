// What relations are written with, and the stock ones that a spec can name.

#ifndef TENON_OPS_CORE_RELATIONS_H_
#define TENON_OPS_CORE_RELATIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ops/core/axis.h"
#include "ops/core/operands.h"
#include "runtime/kernel.h"
#include "runtime/relation.h"

namespace tenon {

// The argument of a hand-written relation. Before it is called, the outputs
// have the types that the spec implies, and the declared ranks and axes are
// checked. Unless the spec says `any_rank`, every tensor among the inputs has a
// rank.
//
// A relation rejects only what is known to be wrong (see Conflict), and says no
// more than it knows: it leaves a shape unset, or an extent Dim::Unknown(). It
// runs again with numbers before any kernel does.
template <typename O>
struct Infer : NamedOperands<O, const Fact, Fact>, Inference {
  Infer(const void* op, const Inference& inference)
      : NamedOperands<O, const Fact, Fact>(op, inference.inputs,
                                           inference.outputs),
        Inference(inference) {}
};

// `same_as(x)`: every output has the shape of x.
Status InferSameAs(const Inference& inference, const Fact& x);

// `broadcast(a, b, ...)`: every output has the shape that these broadcast to.
Status InferBroadcast(const Inference& inference, InputSet inputs);

// `broadcast_onto(x, y)`: every output has the shape of x, which y broadcasts
// to.
Status InferBroadcastOnto(const Inference& inference, const Fact& x,
                          const Fact& y);

// NumPy's broadcasting of two shapes.
Result<Dims> BroadcastShapes(std::span<const Dim> a, std::span<const Dim> b);

// An error if `from` cannot be broadcast to exactly `to`.
Status CheckBroadcastsTo(const Dims& from, const Dims& to);

// The contents of an integer tensor, if all are known as numbers.
std::optional<Shape> KnownIntegers(const Fact& fact);

// These check what a spec declares. Each passes what is absent or unranked.
inline constexpr size_t kAnyRank = SIZE_MAX;
Status CheckRank(std::string_view name, const Fact* fact, size_t least,
                 size_t most);
Status CheckAxis(std::optional<Axis> axis, const Fact& of);
Status CheckAxisOrEnd(std::optional<Axis> axis, const Fact& of);

bool AllRanked(Operands<const Fact> inputs);

}  // namespace tenon

#endif  // TENON_OPS_CORE_RELATIONS_H_

// The one function of an operator that checks its inputs and gives the types
// and shapes of its outputs: at load with formulas, at run time with numbers.

#ifndef TENON_RUNTIME_RELATION_H_
#define TENON_RUNTIME_RELATION_H_

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/fact.h"

namespace tenon {

// A node's inputs or outputs by position. One that is left out is null.
template <typename T>
using Operands = std::span<T* const>;

// An attribute that is a graph: its position among the node's subgraphs.
struct Body {
  size_t index = 0;

  friend bool operator==(Body, Body) = default;
};

// Gives the facts of a body's outputs from those of its inputs. The first call
// for a body must state only what holds every time that it runs, because the
// body is upgraded under those facts. The last call must too: its facts stay.
using BodyRelation =
    FunctionRef<Result<std::vector<Fact>>(Body, std::span<const Fact>)>;

// A loop's relation infers its body several times, so the work multiplies with
// each level. Bodies further down than this keep the facts that they have.
inline constexpr int kDeepestInference = 3;

struct Inference {
  Operands<const Fact> inputs;
  Operands<Fact> outputs;  // Blank on entry.
  BodyRelation infer_body;
};

// `op` points at the operator's class.
using Relation = Status (*)(const void* op, const Inference& inference);

}  // namespace tenon

#endif  // TENON_RUNTIME_RELATION_H_

// Gives a node's operands their names. Each op class has templates Inputs and
// Outputs whose members refer to slots: Facts in a relation, Values in a
// kernel, ValueIds in an expansion. A required operand is a reference, an
// optional one a pointer that may be null, and a variadic one a range.

#ifndef TENON_OPS_CORE_OPERANDS_H_
#define TENON_OPS_CORE_OPERANDS_H_

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "runtime/relation.h"
#include "runtime/value.h"

namespace tenon {

// A kernel sees an operand that can only be a tensor as a Tensor.
template <typename Slot>
using TensorIn = std::conditional_t<
    std::is_same_v<Slot, const Value>, const Tensor,
    std::conditional_t<std::is_same_v<Slot, Value>, Tensor, Slot>>;

template <typename Held, typename Slot>
Held* OperandAt(Operands<Slot> all, size_t position) {
  if (position >= all.size() || all[position] == nullptr) return nullptr;
  if constexpr (std::is_same_v<Held, Slot>) {
    return all[position];
  } else {
    return &all[position]->tensor();
  }
}

template <typename Held, typename Slot>
class Variadic {
 public:
  struct Iterator {
    Held& operator*() const { return *OperandAt<Held, Slot>({at, 1}, 0); }
    void operator++() { ++at; }
    friend bool operator==(Iterator, Iterator) = default;

    Slot* const* at;
  };

  Variadic(Operands<Slot> all, size_t first)
      : slots_(all.subspan(std::min(first, all.size()))) {}

  size_t size() const { return slots_.size(); }
  Held& operator[](size_t i) const { return *OperandAt<Held>(slots_, i); }
  Iterator begin() const { return {slots_.data()}; }
  Iterator end() const { return {slots_.data() + slots_.size()}; }

 private:
  Operands<Slot> slots_;
};

// An op with its operands by name, as in `node.op.axis` and `node.in.x`.
template <typename O, typename In, typename Out>
struct NamedOperands {
  NamedOperands(const void* erased, Operands<In> inputs, Operands<Out> outputs)
      : op(*static_cast<const O*>(erased)),
        in(O::template Inputs<In>::Bind(inputs)),
        out(O::template Outputs<Out>::Bind(outputs)) {}

  const O& op;
  typename O::template Inputs<In> in;
  typename O::template Outputs<Out> out;
};

}  // namespace tenon

#endif  // TENON_OPS_CORE_OPERANDS_H_

// The shapes of tensors that hold a vector for each head and token.

#ifndef TENON_OPS_ATTENTION_HEADS_H_
#define TENON_OPS_ATTENTION_HEADS_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/element_type.h"

namespace tenon::ops {

struct Heads {
  // Of [batch, count, length, size], or else of [batch, length, count * size],
  // whose count an attribute must give.
  static Result<Heads> Of(const Dims& shape, std::string_view attribute = "",
                          std::optional<int64_t> count = std::nullopt);

  // The inverse of Of.
  Dims WithRank(size_t rank) const {
    return rank == 4 ? Dims{batch, count, length, size}
                     : Dims{batch, length, count * size};
  }

  Dim batch;
  Dim count;
  Dim length;
  Dim size;
};

// The output of an attention, or an error if its operands do not fit together.
Result<Heads> Attend(const Heads& q, const Heads& k, const Heads& v);

// The usual factor of the products of queries and keys.
double DefaultScale(int64_t head_size);

Status CheckSoftmaxPrecision(std::optional<ElementType> precision);

}  // namespace tenon::ops

#endif  // TENON_OPS_ATTENTION_HEADS_H_

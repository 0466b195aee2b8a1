// How Pack and Unpack store codes. Each group of them is one number, and the
// numbers of a line follow each other without gaps, from the lowest bit up.

#ifndef TENON_OPS_QUANT_PACKING_H_
#define TENON_OPS_QUANT_PACKING_H_

#include <bit>
#include <cstdint>

#include "runtime/base/status.h"
#include "runtime/dim.h"
#include "runtime/element_type.h"

namespace tenon::ops {

struct Packing {
  template <typename O>
  static Result<Packing> Of(const O& op) {
    if (op.radix.has_value() != op.group_size.has_value() ||
        op.radix.has_value() == op.bits.has_value()) {
      return Invalid("give either bits, or both radix and group_size");
    }
    Packing packing = {op.bits ? int64_t{1} << *op.bits : *op.radix,
                       op.group_size.value_or(1)};
    for (int64_t i = 0; i < packing.group_size; ++i) {
      if (packing.numbers > INT64_MAX / packing.radix) {
        return Invalid("a group of ", packing.group_size, " codes of radix ",
                       packing.radix, " does not fit int64");
      }
      packing.numbers *= packing.radix;
    }
    return packing;
  }

  int group_bits() const { return std::bit_width<uint64_t>(numbers - 1); }

  Dim WordsFor(Dim codes, ElementType word) const {
    return CeilDivide(CeilDivide(codes, group_size) * group_bits(),
                      BitsOf(word));
  }

  int64_t radix;
  int64_t group_size;
  int64_t numbers = 1;  // How many different groups there are.
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_PACKING_H_

// The steps that turn the operands of quantised products into what the CPU's
// primitives take.

#ifndef TENON_OPS_QUANT_CPU_OPERANDS_H_
#define TENON_OPS_QUANT_CPU_OPERANDS_H_

#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/quantized/product.h"
#include "ops/quant/operands.h"

namespace tenon::ops {

// Makes room at the end of the scratch space, and returns where that starts.
inline size_t Reserve(size_t& scratch_bytes, size_t bytes) {
  const size_t offset = RoundUp(scratch_bytes, kAlignment);
  scratch_bytes = offset + bytes;
  return offset;
}

// The scales and zero points of one operand, spread out in the scratch space as
// dense floats, with one for each of its rows, columns or filters.
class LineParameters {
 public:
  LineParameters(const QuantizedTensor& operand, const Shape& lines,
                 size_t& scratch_bytes);

  // Null if the operand has no scale.
  const float* Scales(const QuantizedTensor& operand,
                      const KernelCall& call) const;
  const float* ZeroPoints(const QuantizedTensor& operand,
                          const KernelCall& call) const;

 private:
  int64_t count_;
  size_t offset_;
  cpu::Broadcast scales_;
  cpu::Broadcast zero_points_;
};

// Packs the right operand, once if it is constant and otherwise in each run.
class IntegerOperands {
 public:
  // The scratch space starts with that of the primitive.
  struct Plan {
    size_t scratch_bytes;
    LineParameters left;
    LineParameters right;
    cpu::WeightLayout layout;
    size_t packed_offset;
  };

  struct Prepared {
    cpu::ByteArray left;
    const float* left_zero_points;
    cpu::PackedWeights right;
    // All but the stride, and whether its rows share a scale.
    cpu::IntegerOutput output;
  };

  Status PackConstant(const Tensor& right, const cpu::WeightLayout& layout,
                      ThreadPool& pool);

  Plan MakePlan(const QuantizedOperands& operands, const Shape& left_lines,
                const Shape& right_lines, const cpu::WeightLayout& layout,
                size_t scratch_bytes) const;

  Prepared Prepare(const QuantizedOperands& operands, const Plan& plan,
                   const KernelCall& call) const;

 private:
  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_OPERANDS_H_

// The steps that turn the operands of quantised products into what the CPU's
// primitives take.

#ifndef TENON_OPS_QUANT_CPU_OPERANDS_H_
#define TENON_OPS_QUANT_CPU_OPERANDS_H_

#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/broadcast.h"
#include "ops/cpu/quantized/product.h"
#include "ops/fused/quantized_operands.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// The scales and zero points of one operand, spread out in the scratch space as
// dense floats, with one for each of its rows, columns or filters.
class LineParameters {
 public:
  LineParameters(const QuantizedTensor& operand, const Shape& lines,
                 ScratchLayout& scratch);

  // Null if the operand has no scale.
  const float* Scales(const QuantizedTensor& operand,
                      const KernelCall& call) const;
  const float* ZeroPoints(const QuantizedTensor& operand,
                          const KernelCall& call) const;

 private:
  int64_t count_;
  // The scales, and then the zero points.
  ScratchArray<float> dense_;
  cpu::Broadcast scales_;
  cpu::Broadcast zero_points_;
};

// Packs the right operand, once if it is constant and otherwise in each run.
class IntegerOperands {
 public:
  // The scratch space starts with that of the primitive.
  struct Plan {
    uint64_t scratch_bytes;
    LineParameters left;
    LineParameters right;
    cpu::WeightLayout layout;
    ScratchArray<std::byte> packed;
  };

  struct Prepared {
    cpu::ByteArray left;
    const float* left_zero_points;
    cpu::PackedWeights right;
    // All but the stride, and whether its rows share a scale.
    cpu::IntegerOutput output;
  };

  Status PackConstant(const KernelSetup& setup, const Fact& right,
                      const cpu::WeightLayout& layout);

  Plan MakePlan(const QuantizedOperands& operands, const Shape& left_lines,
                const Shape& right_lines, const cpu::WeightLayout& layout,
                uint64_t scratch_bytes) const;

  Prepared Prepare(const QuantizedOperands& operands, const Plan& plan,
                   const KernelCall& call) const;

 private:
  Buffer packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_QUANT_CPU_OPERANDS_H_

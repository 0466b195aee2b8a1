// The CPU kernel of a product with weights of a few bits.

#ifndef TENON_OPS_CONTRIB_CPU_CODED_PRODUCT_H_
#define TENON_OPS_CONTRIB_CPU_CODED_PRODUCT_H_

#include <cstddef>
#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/quantized/coded_matrix.h"

namespace tenon::ops {

// `Format::Weights` lists the inputs, some perhaps null, that `Format::Pack`
// reads.
template <typename O, typename Format>
class CodedProductCpu {
 public:
  using Plan = ScratchPlan;

  Status Create(const Setup<O>& setup) {
    const SmallVector<const Fact*> facts = Format::Weights(setup.in);
    SmallVector<const Tensor*> constants;
    for (const Fact* fact : facts) {
      if (fact != nullptr && !fact->constant) return Ok();
      constants.push_back(fact != nullptr ? &*fact->constant : nullptr);
    }
    TENON_ASSIGN(packed_, Format::Pack(setup.op, constants, setup.pool));
    for (const Fact* fact : facts) {
      if (fact != nullptr) setup.MarkPacked(*fact);
    }
    return Ok();
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    return Plan{cpu::CodedMatrix::ScratchBytes(Rows(call), call.op.k,
                                               call.pool.threads())};
  }

  Status Run(const Call<O>& call, const Plan& /*plan*/) const {
    std::optional<cpu::CodedMatrix> fresh;
    if (!packed_) {
      TENON_ASSIGN(fresh,
                   Format::Pack(call.op, Format::Weights(call.in), call.pool));
    }
    const float* bias = nullptr;
    if constexpr (requires { call.in.bias; }) {
      if (call.in.bias != nullptr) bias = call.in.bias->template data<float>();
    }
    (packed_ ? packed_ : fresh)
        ->Multiply({call.in.a.template data<float>(), Rows(call), bias,
                    call.out.y.template mutable_data<float>()},
                   call.scratch, call.pool);
    return Ok();
  }

 private:
  static int64_t Rows(const Call<O>& call) {
    return call.in.a.size() / call.op.k;
  }

  std::optional<cpu::CodedMatrix> packed_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_CPU_CODED_PRODUCT_H_

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/random/bernoulli_op.h"
#include "ops/random/cuda_draws.h"

namespace tenon::ops {

struct BernoulliCuda : CudaSeededKernel<BernoulliOp> {
  template <typename W>
  static Status Toss(const Call<BernoulliOp>& call, Draws draws) {
    constexpr bool kTrue = true;
    W one;
    cpu::Convert(ElementType::kBool, &kTrue, call.out.output.type(), &one, 1);
    const auto chances = cuda::AnyArray::Of(&call.in.input);
    auto* const y = reinterpret_cast<W*>(call.out.output.mutable_raw());
    const cuda::Faults faults = cuda::FaultsOf(call);
    const std::string_view refusal = "an input is not a probability";
    return cuda::ForEach(call.stream, Count(call), [=] __device__(int64_t i) {
      const double chance = chances.Read<double>(i);
      if (!(chance >= 0 && chance <= 1)) faults.Refuse(refusal);
      y[i] = draws.Uniform(i) < chance ? one : W{};
    });
  }

  Status Run(const Call<BernoulliOp>& call, const Plan& /*plan*/) const {
    TENON_ASSIGN(const Draws draws, Draw(call));
    return cuda::WithWord(SizeOf(call.out.output.type()), [&](auto word) {
      return Toss<decltype(word)>(call, draws);
    });
  }
};

}  // namespace tenon::ops

#include "ops/core/kernel.h"
#include "ops/cuda/convert.h"
#include "ops/cuda/map.h"
#include "ops/math/pow_op.h"
#include "ops/math/power.h"

namespace tenon::ops {

// An exponent of another type than the base's is first converted to the widest
// of its kind.
template <typename T>
struct PowCuda {
  using Plan = ScratchPlan;

  struct Raise {
    template <typename Base, typename Exponent>
    __device__ Base operator()(Base base, Exponent exponent) const {
      // Variances are exported with this.
      return exponent == 2 ? WrappingMultiply(base, base)
                           : Power(base, exponent);
    }
  };

  Result<Plan> Reshape(const Call<PowOp>& call) const {
    return Plan{call.in.y.type() == kElementTypeOf<T>
                    ? 0
                    : call.in.y.size() * sizeof(double)};
  }

  template <typename Exponent>
  static Status RunAs(const Call<PowOp>& call) {
    Tensor exponents = Tensor::Borrow(
        kElementTypeOf<Exponent>, call.in.y.shape(), call.scratch, call.device);
    TENON_TRY(cuda::Convert(call.in.y, exponents, call.stream));
    return cuda::MapTensors<T, T, Exponent>(call.stream, Raise(), call.out.z,
                                            call.in.x, exponents);
  }

  Status Run(const Call<PowOp>& call, const Plan& /*plan*/) const {
    const ElementType type = call.in.y.type();
    if (type == kElementTypeOf<T>) return cuda::RunBinary<T>(call, Raise());
    if (IsFloat(type)) return RunAs<double>(call);
    return type == ElementType::kUint64 ? RunAs<uint64_t>(call)
                                        : RunAs<int64_t>(call);
  }
};

}  // namespace tenon::ops

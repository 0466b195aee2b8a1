#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/mod_op.h"
#include "ops/math/remainder.h"

namespace tenon::ops {

template <typename T>
struct ModCuda {
  Status Run(const Call<ModOp>& call) const {
    const cuda::Faults faults = cuda::FaultsOf(call);
    const bool fmod = call.op.fmod;
    return cuda::RunBinary<T>(call, [=] __device__(T a, T b) -> T {
      if (b != 0)
        return fmod ? WithSignOfDividend(a, b) : WithSignOfDivisor(a, b);
      faults.Report(cuda::Fault::Kind::kDivision);
      return 0;
    });
  }
};

template <cuda::Floating T>
struct ModCuda<T> {
  Status Run(const Call<ModOp>& call) const {
    const bool fmod = call.op.fmod;
    return cuda::RunBinary<T>(call, [=] __device__(auto a, auto b) {
      const auto remainder = std::fmod(a, b);
      return fmod ? remainder : TowardsDivisor(remainder, b);
    });
  }
};

}  // namespace tenon::ops

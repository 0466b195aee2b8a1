#include <cmath>

#include "ops/cuda/map.h"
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
  Status Create(const Setup<ModOp>& setup) {
    return setup.op.fmod ? Ok() : Invalid("floats need fmod=1");
  }

  Status Run(const Call<ModOp>& call) const {
    return cuda::RunBinary<T>(
        call, [] __device__(auto a, auto b) { return std::fmod(a, b); });
  }
};

}  // namespace tenon::ops

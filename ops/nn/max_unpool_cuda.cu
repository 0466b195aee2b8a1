#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/nn/max_unpool_op.h"

namespace tenon::ops {

template <typename T>
struct MaxUnpoolCuda {
  // The type of CUDA's atomics.
  using Count = unsigned long long;  // NOLINT(google-runtime-int)

  // For each output, how many values there are up to the last that goes there.
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<MaxUnpoolOp>& call) const {
    return Plan{call.out.output.size() * sizeof(Count)};
  }

  Status Run(const Call<MaxUnpoolOp>& call, const Plan& /*plan*/) const {
    const int64_t size = call.out.output.size();
    const T* const x = call.in.x.data<T>();
    const int64_t* const indices = call.in.i.data<int64_t>();
    T* const y = call.out.output.mutable_data<T>();
    auto* const winners = reinterpret_cast<Count*>(call.scratch);
    const cuda::Faults faults = cuda::FaultsOf(call);
    TENON_TRY(cuda::ForEach(call.stream, size,
                            [=] __device__(int64_t i) { winners[i] = 0; }));
    TENON_TRY(
        cuda::ForEach(call.stream, call.in.i.size(), [=] __device__(int64_t i) {
          const int64_t index = indices[i];
          if (index < 0 || index >= size)
            return faults.Report(cuda::Fault::Kind::kIndex, index, size);
          atomicMax(winners + index, static_cast<Count>(i) + 1);
        }));
    return cuda::ForEach(call.stream, size, [=] __device__(int64_t i) {
      y[i] = winners[i] > 0 ? x[winners[i] - 1] : T{};
    });
  }
};

}  // namespace tenon::ops

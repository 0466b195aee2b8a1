#include "ops/contrib/block_gather.h"
#include "ops/contrib/gather_block_quantized_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::ops {

template <typename T>
struct GatherBlockQuantizedCuda {
  Status Run(const Call<GatherBlockQuantizedOp>& call) const {
    const BlockGather gather(call);
    const T* const scales = call.in.scales.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    return cuda::ForEach(
        call.stream, call.out.output.size(), [=] __device__(int64_t i) {
          output[i] = cuda::Narrow<T>(
              gather.At(gather.LineAt(i / gather.length()), i % gather.length(),
                        [=](int64_t at) { return cuda::Widen(scales[at]); }));
        });
  }
};

}  // namespace tenon::ops

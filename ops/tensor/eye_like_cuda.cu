#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/tensor/eye_like_op.h"

namespace tenon::ops {

struct EyeLikeCuda {
  template <typename W>
  static Status Draw(const Call<EyeLikeOp>& call) {
    Tensor& output = call.out.output;
    const int64_t columns = output.shape()[1], k = call.op.k;
    constexpr bool kTrue = true;
    W one;
    cpu::Convert(ElementType::kBool, &kTrue, output.type(), &one, 1);
    auto* const y = reinterpret_cast<W*>(output.mutable_raw());
    return cuda::ForEach(call.stream, output.size(), [=] __device__(int64_t i) {
      y[i] = i % columns - i / columns == k ? one : W{};
    });
  }

  Status Run(const Call<EyeLikeOp>& call) const {
    return cuda::WithWord(SizeOf(call.out.output.type()), [&](auto word) {
      return Draw<decltype(word)>(call);
    });
  }
};

}  // namespace tenon::ops

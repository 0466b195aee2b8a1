#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/tensor/trilu_op.h"

namespace tenon::ops {

struct TriluCuda {
  template <typename W>
  static Status Cut(const Call<TriluOp>& call) {
    const Tensor& input = call.in.input;
    const int64_t rows = input.shape()[input.rank() - 2],
                  columns = input.shape().back();
    const int64_t k = call.in.k != nullptr ? *call.in.k->data<int64_t>() : 0;
    const bool upper = call.op.upper;
    const auto* const x = reinterpret_cast<const W*>(input.raw());
    auto* const y = reinterpret_cast<W*>(call.out.output.mutable_raw());
    return cuda::ForEach(call.stream, input.size(), [=] __device__(int64_t i) {
      const int64_t diagonal = i % columns - i / columns % rows;
      y[i] = (upper ? diagonal >= k : diagonal <= k) ? x[i] : W{};
    });
  }

  Status Run(const Call<TriluOp>& call) const {
    return cuda::WithWord(SizeOf(call.in.input.type()),
                          [&](auto word) { return Cut<decltype(word)>(call); });
  }
};

}  // namespace tenon::ops

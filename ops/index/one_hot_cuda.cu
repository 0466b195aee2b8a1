#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/index/hot_class.h"
#include "ops/index/one_hot_op.h"

namespace tenon::ops {

struct OneHotKernel {
  template <typename W>
  static Status Spread(const Call<OneHotOp>& call) {
    Tensor& output = call.out.output;
    const AxisSplit split =
        SplitAt(output.shape(), Axis(call.op.axis).In(output.rank()));
    const auto indices = cuda::AnyArray::Of(&call.in.indices);
    const auto* const values = reinterpret_cast<const W*>(call.in.values.raw());
    auto* const y = reinterpret_cast<W*>(output.mutable_raw());
    return cuda::ForEach(call.stream, output.size(), [=] __device__(int64_t i) {
      const int64_t line = i / split.inner;
      const int64_t at = line / split.extent * split.inner + i % split.inner;
      // A float64 is exact for any index that names a class.
      const int64_t hot = ClassOf(indices.Read<double>(at), split.extent);
      y[i] = values[hot == line % split.extent ? 1 : 0];
    });
  }

  Status Run(const Call<OneHotOp>& call) const {
    return cuda::WithWord(SizeOf(call.out.output.type()), [&](auto word) {
      return Spread<decltype(word)>(call);
    });
  }
};

// One class reads any indices. The spec has a type only so that 16-bit floats
// are widened, since the relation cannot read such a depth.
template <typename Index>
using OneHotCuda = OneHotKernel;

}  // namespace tenon::ops

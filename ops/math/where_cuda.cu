#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/where_op.h"

namespace tenon::ops {

struct WhereCuda {
  struct Choose {
    template <typename W>
    __device__ W operator()(bool first, W x, W y) const {
      return first ? x : y;
    }
  };

  Status Run(const Call<WhereOp>& call) const {
    return cuda::WithWord(SizeOf(call.out.output.type()), [&](auto word) {
      using W = decltype(word);
      return cuda::MapTensors<W, bool, W, W>(call.stream, Choose(),
                                             call.out.output, call.in.condition,
                                             call.in.x, call.in.y);
    });
  }
};

}  // namespace tenon::ops

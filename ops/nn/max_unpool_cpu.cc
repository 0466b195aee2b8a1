#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/nn/max_unpool_op.h"

namespace tenon::ops {

template <typename T>
struct MaxUnpoolCpu {
  Status Run(const Call<MaxUnpoolOp>& call) const {
    const int64_t size = call.out.output.size();
    const T* values = call.in.x.data<T>();
    T* const output = call.out.output.mutable_data<T>();
    std::fill_n(output, size, T());
    for (const int64_t index : call.in.i.values<int64_t>()) {
      if (index < 0 || index >= size) {
        return Invalid("index ", index, " is out of range for ",
                       call.out.output.shape());
      }
      output[index] = *values++;
    }
    return Ok();
  }
};

}  // namespace tenon::ops

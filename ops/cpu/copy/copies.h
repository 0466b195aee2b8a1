// The CPU's copies, for kernels that are written once for every backend.

#ifndef TENON_OPS_CPU_COPY_COPIES_H_
#define TENON_OPS_CPU_COPY_COPIES_H_

#include "ops/cpu/copy/padded_copy.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/copy/transpose.h"
#include "runtime/kernel.h"

namespace tenon::cpu {

struct Copies {
  using Strided = StridedCopy;
  using Transposed = Transposition;
  using Padded = PaddedCopy;

  template <typename Copy, typename... Arrays>
  static Status Run(const KernelCall& call, const Copy& copy,
                    Arrays... arrays) {
    copy.Run(arrays..., call.pool);
    return Ok();
  }
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_COPIES_H_

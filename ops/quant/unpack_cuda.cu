#include <algorithm>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/quant/packing.h"
#include "ops/quant/unpack_op.h"

namespace tenon::ops {

// A thread takes a group.
template <typename Word>
struct UnpackCuda {
  Status Run(const Call<UnpackOp>& call) const {
    TENON_ASSIGN(const Packing packing, Packing::Of(call.op));
    const size_t axis = call.op.axis.In(call.in.x.rank());
    const AxisSplit split = SplitAt(call.out.y.shape(), axis);
    const int64_t words = call.in.x.shape()[axis], bits = packing.group_bits(),
                  groups = CeilDiv(split.extent, packing.group_size);
    const Word* const x = call.in.x.data<Word>();
    uint8_t* const y = call.out.y.mutable_data<uint8_t>();
    const cuda::Faults faults = cuda::FaultsOf(call);
    const std::string_view too_large = "a packed group stands for no codes";
    return cuda::ForEach(
        call.stream, split.outer * groups * split.inner,
        [=] __device__(int64_t i) {
          constexpr int kWordBits = 8 * sizeof(Word);
          const int64_t lane = i % split.inner,
                        group = i / split.inner % groups,
                        outer = i / split.inner / groups, start = group * bits;
          uint64_t number = 0;
          for (int64_t at = start / kWordBits; at * kWordBits < start + bits;
               ++at) {
            const uint64_t word = x[(outer * words + at) * split.inner + lane];
            const int64_t shift = at * kWordBits - start;
            number |= shift < 0 ? word >> -shift : word << shift;
          }
          number &= (uint64_t{1} << bits) - 1;
          if (number >= static_cast<uint64_t>(packing.numbers))
            faults.Refuse(too_large);
          const int64_t first = group * packing.group_size,
                        end =
                            std::min(first + packing.group_size, split.extent);
          for (int64_t k = first; k < end; ++k, number /= packing.radix)
            y[(outer * split.extent + k) * split.inner + lane] =
                static_cast<uint8_t>(number % packing.radix);
        });
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/quant/pack_op.h"
#include "ops/quant/packing.h"

namespace tenon::ops {

// A thread makes a word, from the groups that have bits in it.
template <typename Word>
struct PackCuda {
  Status Run(const Call<PackOp>& call) const {
    TENON_ASSIGN(const Packing packing, Packing::Of(call.op));
    const size_t axis = call.op.axis.In(call.in.x.rank());
    const AxisSplit split = SplitAt(call.in.x.shape(), axis);
    const int64_t words = call.out.y.shape()[axis], bits = packing.group_bits();
    const uint8_t* const x = call.in.x.data<uint8_t>();
    Word* const y = call.out.y.mutable_data<Word>();
    const cuda::Faults faults = cuda::FaultsOf(call);
    const std::string_view too_large = "a code is not below the radix";
    return cuda::ForEach(
        call.stream, call.out.y.size(), [=] __device__(int64_t i) {
          constexpr int kWordBits = 8 * sizeof(Word);
          const int64_t row = i / split.inner, start = row % words * kWordBits;
          const uint8_t* const codes =
              x + row / words * split.extent * split.inner + i % split.inner;
          uint64_t word = 0;
          for (int64_t group = start / bits; group * bits < start + kWordBits;
               ++group) {
            const int64_t first = group * packing.group_size,
                          shift = group * bits - start;
            uint64_t number = 0;
            for (int64_t k = std::min(first + packing.group_size, split.extent);
                 k-- > first;) {
              const uint8_t code = codes[k * split.inner];
              if (code >= packing.radix) faults.Refuse(too_large);
              number = number * packing.radix + code;
            }
            word |= shift < 0 ? number >> -shift : number << shift;
          }
          y[i] = static_cast<Word>(word);
        });
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <cstdint>
#include <span>

#include "ops/core/kernel.h"
#include "ops/quant/pack_op.h"
#include "ops/quant/packing.h"

namespace tenon::ops {

template <typename Word>
class PackCpu {
 public:
  Status Run(const Call<PackOp>& call) const {
    TENON_ASSIGN(const Packing packing, Packing::Of(call.op));
    const Tensor& x = call.in.x;
    if (const int64_t largest = std::ranges::max(x.values<uint8_t>());
        largest >= packing.radix) {
      return Invalid("the code ", largest, " is not below ", packing.radix);
    }
    const size_t axis = call.op.axis.In(x.rank());
    const AxisSplit split = SplitAt(x.shape(), axis);
    const int64_t words = call.out.y.shape()[axis];
    const auto pack_lines = [&](int64_t begin, int64_t end) {
      for (int64_t line = begin; line < end; ++line) {
        const int64_t lane = line % split.inner;
        PackLine(
            packing, split,
            x.data<uint8_t>() + (line - lane) * split.extent + lane,
            call.out.y.mutable_data<Word>() + (line - lane) * words + lane);
      }
    };
    call.pool.ForEachRange(split.outer * split.inner, GrainFor(split.extent),
                           pack_lines);
    return Ok();
  }

 private:
  static constexpr int kWordBits = 8 * sizeof(Word);

  static void PackLine(const Packing& packing, AxisSplit split,
                       const uint8_t* codes, Word* words) {
    const int group_bits = packing.group_bits();
    // A group may have 63 bits, and join most of a word.
    unsigned __int128 pending = 0;
    int pending_bits = 0;
    int64_t written = 0;
    for (int64_t first = 0; first < split.extent; first += packing.group_size) {
      uint64_t number = 0;
      for (int64_t i = std::min(first + packing.group_size, split.extent);
           i-- > first;) {
        number = number * packing.radix + codes[i * split.inner];
      }
      pending |= static_cast<unsigned __int128>(number) << pending_bits;
      for (pending_bits += group_bits; pending_bits >= kWordBits;
           pending_bits -= kWordBits) {
        words[written++ * split.inner] = static_cast<Word>(pending);
        pending >>= kWordBits;
      }
    }
    if (pending_bits > 0)
      words[written * split.inner] = static_cast<Word>(pending);
  }
};

}  // namespace tenon::ops

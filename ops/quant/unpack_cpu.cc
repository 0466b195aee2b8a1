#include <algorithm>
#include <atomic>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/quant/packing.h"
#include "ops/quant/unpack_op.h"

namespace tenon::ops {

template <typename Word>
class UnpackCpu {
 public:
  Status Run(const Call<UnpackOp>& call) const {
    TENON_ASSIGN(const Packing packing, Packing::Of(call.op));
    const Tensor& x = call.in.x;
    const size_t axis = call.op.axis.In(x.rank());
    const AxisSplit split = SplitAt(call.out.y.shape(), axis);
    std::atomic<bool> failed = false;
    const auto unpack_lines = [&](int64_t begin, int64_t end) {
      for (int64_t line = begin; line < end; ++line) {
        const int64_t lane = line % split.inner;
        if (!UnpackLine(packing, split,
                        x.data<Word>() + (line - lane) * x.shape()[axis] + lane,
                        call.out.y.mutable_data<uint8_t>() +
                            (line - lane) * split.extent + lane)) {
          failed = true;
        }
      }
    };
    call.pool.ForEachRange(split.outer * split.inner, GrainFor(split.extent),
                           unpack_lines);
    return failed ? Invalid("a packed group is not below ", packing.numbers)
                  : Ok();
  }

 private:
  static constexpr int kWordBits = 8 * sizeof(Word);

  // Whether every group is one that Pack could have written.
  static bool UnpackLine(const Packing& packing, AxisSplit split,
                         const Word* words, uint8_t* codes) {
    const int group_bits = packing.group_bits();
    // A group may have 63 bits, and leave most of a word.
    unsigned __int128 pending = 0;
    int pending_bits = 0;
    int64_t read = 0;
    for (int64_t first = 0; first < split.extent; first += packing.group_size) {
      for (; pending_bits < group_bits; pending_bits += kWordBits) {
        pending |= static_cast<unsigned __int128>(words[read++ * split.inner])
                   << pending_bits;
      }
      auto number =
          static_cast<int64_t>(pending & ((uint64_t{1} << group_bits) - 1));
      if (number >= packing.numbers) return false;
      pending >>= group_bits;
      pending_bits -= group_bits;
      const int64_t last =
          std::min(first + packing.group_size, split.extent) - 1;
      // A lone code needs no division.
      if (packing.group_size == 1) {
        codes[first * split.inner] = number;
        continue;
      }
      for (int64_t i = first; i <= last; ++i, number /= packing.radix) {
        codes[i * split.inner] = number % packing.radix;
      }
    }
    return true;
  }
};

}  // namespace tenon::ops

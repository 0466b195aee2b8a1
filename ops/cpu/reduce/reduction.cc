#include "ops/cpu/reduce/reduction.h"

#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// Contiguous terms spread over the lanes of several vectors, so a slab can hold
// more of them for the same rounding error.
constexpr int64_t kContiguousTerms = 1024;
constexpr int64_t kStridedTerms = 64;

// Narrower tiles of contiguous outputs would use little of what they prefetch.
constexpr int64_t kMinStridedOutputs = 64;

}  // namespace

Reduction::Reduction(std::span<const int64_t> shape,
                     std::span<const int64_t> axes) {
  const Shape strides = Strides(shape);
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    LoopNest& nest = std::ranges::count(axes, axis) > 0 ? reduced_ : kept_;
    nest.Append({shape[axis], {strides[axis]}});
  }
  if (outputs() <= kFewOutputs) {
    const int64_t worthwhile = outputs() * terms() / kCheapGrain;
    parts_ = std::clamp<int64_t>(worthwhile, 1, kMaxParts);
  }
}

void Reduction::ForEachTile(ThreadPool& pool,
                            FunctionRef<void(const Tile&)> visit) const {
  const int64_t stride = kept_.loop(0).strides[0];
  const auto cover = [&](int64_t begin, int64_t end, int64_t part) {
    kept_.ForEachRun(begin, end, [&](int64_t first, int64_t count, Offsets at) {
      for (int64_t i = 0; i < count; i += Slab::kMaxOutputs) {
        visit({first + i, std::min(Slab::kMaxOutputs, count - i),
               at[0] + i * stride, part});
      }
    });
  };
  if (parts_ > 1) {
    pool.ForEach(parts_, [&](int64_t part, int /*thread*/) {
      cover(0, outputs(), part);
    });
    return;
  }
  int64_t grain = CeilDiv(kCheapGrain, std::max<int64_t>(terms(), 1));
  if (stride == 1) grain = RoundUp(grain, kMinStridedOutputs);
  pool.ForEachRange(outputs(), grain,
                    [&](int64_t begin, int64_t end) { cover(begin, end, 0); });
}

void Reduction::ForEachSlab(const Tile& tile,
                            FunctionRef<void(const Slab&)> visit) const {
  const int64_t stride = reduced_.loop(0).strides[0];
  const int64_t most = stride == 1 ? kContiguousTerms : kStridedTerms;
  const int64_t length = CeilDiv(terms(), parts_);
  const int64_t begin = tile.part * length;
  const int64_t end = std::min(terms(), begin + length);
  reduced_.ForEachRun(begin, end,
                      [&](int64_t first, int64_t count, Offsets at) {
                        for (int64_t t = 0; t < count; t += most) {
                          visit({.offset = tile.offset + at[0] + t * stride,
                                 .outputs = tile.outputs,
                                 .output_stride = kept_.loop(0).strides[0],
                                 .terms = std::min(most, count - t),
                                 .term_stride = stride,
                                 .first_term = first + t});
                        }
                      });
}

}  // namespace tenon::cpu

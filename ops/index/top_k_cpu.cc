#include <algorithm>
#include <optional>
#include <span>

#include "ops/core/kernel.h"
#include "ops/index/top_k_op.h"
#include "ops/shared/sort_key.h"

namespace tenon::ops {
namespace {

// Finds the k lowest keys of a stream in linear time. Candidates collect in a
// buffer. When it is full, the best k stay, and the worst of those bars most of
// what is still to come.
class Shortlist {
 public:
  // Room for at least k more spreads the cost of each cut over as many offers.
  static int64_t Capacity(int64_t k, int64_t offers) {
    return std::min(2 * k + 16, offers + 1);
  }

  Shortlist(int64_t k, std::span<KeyedIndex> buffer) : k_(k), buffer_(buffer) {}

  // Indices must rise from one offer to the next, so that a tie loses.
  void Offer(uint64_t key, int64_t index) {
    if (bar_ && key >= bar_->key) return;
    buffer_[size_++] = {key, index};
    if (size_ < buffer_.size()) return;
    bar_ = Select(buffer_, k_).back();
    size_ = k_;
  }

  const std::optional<KeyedIndex>& bar() const { return bar_; }

  std::span<const KeyedIndex> Finish() {
    const std::span<KeyedIndex> best = Select(buffer_.first(size_), k_);
    std::sort(best.begin(), best.end());
    return best;
  }

 private:
  // The best k, with the worst of them last.
  static std::span<KeyedIndex> Select(std::span<KeyedIndex> all, int64_t k) {
    std::nth_element(all.begin(), all.begin() + (k - 1), all.end());
    return all.first(k);
  }

  int64_t k_;
  std::span<KeyedIndex> buffer_;
  size_t size_ = 0;
  std::optional<KeyedIndex> bar_;
};

constexpr int64_t kGroup = 16;

// Whether `bar` keeps a whole group out, which vectors can tell.
template <typename T>
bool BarsGroup(T bar, const T* group, bool largest) {
  int barred = 0;
#pragma clang loop unroll(disable)
  for (int64_t i = 0; i < kGroup; ++i)
    barred += largest ? group[i] <= bar : group[i] >= bar;
  return barred == kGroup;
}

}  // namespace

template <typename T>
struct TopKCpu {
  struct Plan {
    AxisSplit split;
    int64_t k;
    size_t capacity;  // Of each thread's buffer.
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<TopKOp>& call) const {
    const Shape& shape = call.in.x.shape();
    const AxisSplit split = SplitAt(shape, call.op.axis.In(shape.size()));
    const int64_t k = *call.in.k.data<int64_t>();
    const size_t capacity = Shortlist::Capacity(k, split.extent);
    return Plan{split, k, capacity,
                call.pool.threads() * uint64_t{capacity} * sizeof(KeyedIndex)};
  }

  static void SelectInLine(const Call<TopKOp>& call, const Plan& plan,
                           int64_t line, std::span<KeyedIndex> buffer) {
    const auto [outer, extent, inner] = plan.split;
    const int64_t block = line / inner;
    const int64_t column = line % inner;
    const T* x = call.in.x.data<T>() + block * extent * inner + column;
    const uint64_t flip = call.op.largest ? UINT64_MAX : 0;
    Shortlist shortlist(plan.k, buffer);
    for (int64_t first = 0; first < extent; first += kGroup) {
      if (inner == 1 && first + kGroup <= extent && shortlist.bar() &&
          BarsGroup(x[shortlist.bar()->index], x + first, call.op.largest))
        continue;
      for (int64_t i = first; i < std::min(first + kGroup, extent); ++i)
        shortlist.Offer(SortKey(x[i * inner]) ^ flip, i);
    }
    int64_t position = block * plan.k * inner + column;
    for (const KeyedIndex chosen : shortlist.Finish()) {
      call.out.values.mutable_data<T>()[position] = x[chosen.index * inner];
      call.out.indices.mutable_data<int64_t>()[position] = chosen.index;
      position += inner;
    }
  }

  Status Run(const Call<TopKOp>& call, const Plan& plan) const {
    const int64_t lines = plan.split.outer * plan.split.inner;
    const int64_t grain = GrainFor(plan.split.extent);
    auto* buffers = reinterpret_cast<KeyedIndex*>(call.scratch);
    call.pool.ForEach(CeilDiv(lines, grain), [&](int64_t task, int thread) {
      const std::span buffer(buffers + thread * plan.capacity, plan.capacity);
      const int64_t end = std::min(lines, (task + 1) * grain);
      for (int64_t line = task * grain; line < end; ++line) {
        SelectInLine(call, plan, line, buffer);
      }
    });
    return Ok();
  }
};

}  // namespace tenon::ops

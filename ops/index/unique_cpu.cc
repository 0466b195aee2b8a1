#include <algorithm>
#include <compare>
#include <span>
#include <string_view>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/copy/take.h"
#include "ops/index/optional_axis.h"
#include "ops/index/unique_op.h"
#include "ops/shared/sort_key.h"
#include "runtime/memory_budget.h"

namespace tenon::ops {
namespace {

// The slices of a tensor of any type, as keys that compare like them.
class SliceKeys {
 public:
  SliceKeys(const Tensor& x, AxisSplit split) : split_(split) {
    using enum ElementType;
    const ElementType type = x.type();
    if (type == kString) {
      RankStrings(x.values<std::string_view>());
    } else if (type == kComplex64 || type == kComplex128) {
      split_.inner *= 2;
      Read<double>(type == kComplex64 ? kFloat32 : kFloat64, x.raw());
    } else if (IsFloat(type)) {
      Read<double>(type, x.raw());
    } else if (type == kUint64) {
      Read<uint64_t>(type, x.raw());
    } else {
      Read<int64_t>(type, x.raw());
    }
  }

  // A slice with its first key, which settles most comparisons.
  KeyedIndex operator[](int64_t slice) const {
    return {keys_.empty() ? 0 : keys_[slice * split_.inner], slice};
  }

  std::strong_ordering Compare(KeyedIndex a, KeyedIndex b) const {
    const auto [outer, extent, inner] = split_;
    if (a.key != b.key || outer * inner <= 1) return a.key <=> b.key;
    for (int64_t block = 0; block < outer; ++block) {
      const uint64_t* left = &keys_[(block * extent + a.index) * inner];
      const uint64_t* right = &keys_[(block * extent + b.index) * inner];
      for (int64_t i = 0; i < inner; ++i) {
        if (left[i] != right[i]) return left[i] <=> right[i];
      }
    }
    return std::strong_ordering::equal;
  }

 private:
  template <typename Wide>
  void Read(ElementType type, const std::byte* elements) {
    std::vector<Wide> numbers(split_.outer * split_.extent * split_.inner);
    cpu::Convert(type, elements, kElementTypeOf<Wide>, numbers.data(),
                 numbers.size());
    keys_.resize(numbers.size());
    std::ranges::transform(numbers, keys_.begin(), SortKey<Wide>);
  }

  void RankStrings(std::span<const std::string_view> texts) {
    std::vector<std::string_view> sorted(texts.begin(), texts.end());
    std::ranges::sort(sorted);
    keys_.reserve(texts.size());
    for (const std::string_view text : texts) {
      keys_.push_back(std::ranges::lower_bound(sorted, text) - sorted.begin());
    }
  }

  AxisSplit split_;
  std::vector<uint64_t> keys_;
};

}  // namespace

class UniqueCpu {
 public:
  Status Run(const Call<UniqueOp>& call) const {
    const Tensor& x = call.in.x;
    const AxisSplit split = SplitOrFlatten(x.shape(), call.op.axis);
    // For the keys and the lists of slices.
    MemoryBudget::Claim claim;
    TENON_TRY(claim.RaiseTo(16 * x.size() + 32 * split.extent));
    TENON_ASSIGN(Tensor inverse,
                 Tensor::Allocate(ElementType::kInt64, {split.extent}));
    const std::span<int64_t> group_of(inverse.mutable_data<int64_t>(),
                                      split.extent);
    std::vector<int64_t> firsts = Group(SliceKeys(x, split), group_of);
    if (!call.op.sorted) OrderByFirstOccurrence(firsts, group_of);

    const auto& [y, indices, inverse_indices, counts] = call.out;
    TENON_ASSIGN(y, Tensor::Allocate(
                        x.type(), WithExtent<int64_t>(x.shape(), call.op.axis,
                                                      std::ssize(firsts))));
    cpu::Take(x.raw(), split, SizeOf(x.type()), firsts, y.mutable_raw(),
              call.pool);
    if (indices != nullptr) *indices = Tensor::Vector(firsts);
    if (inverse_indices != nullptr) *inverse_indices = inverse;
    if (counts != nullptr) {
      std::vector<int64_t> sizes(firsts.size());
      for (const int64_t group : group_of) ++sizes[group];
      *counts = Tensor::Vector(sizes);
    }
    return Ok();
  }

 private:
  // Numbers the groups of equal slices in rising order, and returns the first
  // slice of each.
  static std::vector<int64_t> Group(const SliceKeys& keys,
                                    std::span<int64_t> group_of) {
    std::vector<KeyedIndex> slices(group_of.size());
    for (size_t i = 0; i < slices.size(); ++i) slices[i] = keys[i];
    std::ranges::sort(slices, [&](KeyedIndex a, KeyedIndex b) {
      const std::strong_ordering order = keys.Compare(a, b);
      return order != 0 ? order < 0 : a.index < b.index;
    });
    std::vector<int64_t> firsts;
    for (size_t i = 0; i < slices.size(); ++i) {
      if (i == 0 || keys.Compare(slices[i - 1], slices[i]) != 0) {
        firsts.push_back(slices[i].index);
      }
      group_of[slices[i].index] = std::ssize(firsts) - 1;
    }
    return firsts;
  }

  static void OrderByFirstOccurrence(std::vector<int64_t>& firsts,
                                     std::span<int64_t> group_of) {
    constexpr int64_t kNotMet = -1;
    std::vector<int64_t> renumbered(firsts.size(), kNotMet);
    firsts.clear();
    for (size_t slice = 0; slice < group_of.size(); ++slice) {
      int64_t& number = renumbered[group_of[slice]];
      if (number == kNotMet) {
        number = std::ssize(firsts);
        firsts.push_back(slice);
      }
      group_of[slice] = number;
    }
  }
};

}  // namespace tenon::ops

// Loops over an array a vector at a time. The body is written once, and gets an
// object through which it loads and stores: a whole vector, or the array's
// tail. So no access leaves the array, and the tail sees the same arithmetic as
// the rest.

#if defined(TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOOP_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOOP_INL_H_
#undef TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOOP_INL_H_
#else
#define TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOOP_INL_H_
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using FloatVector = hn::Vec<FloatTag>;

HWY_INLINE FloatVector Splat(float value) { return hn::Set(FloatTag(), value); }

// The lanes at `index` of any array. T is float, or a narrower type that is
// given as many lanes.
struct WholeVector {
  template <typename T>
  HWY_INLINE auto Load(const T* array) const {
    return hn::LoadU(hn::Rebind<T, FloatTag>(), array + index);
  }
  template <class V, typename T>
  HWY_INLINE void Store(V value, T* array) const {
    hn::StoreU(value, hn::Rebind<T, FloatTag>(), array + index);
  }
  // `value`, with `padding` in the lanes that lie beyond the array.
  HWY_INLINE FloatVector Pad(FloatVector value, FloatVector padding) const {
    return value;
  }

  int64_t index;
};

struct PartialVector {
  template <typename T>
  HWY_INLINE auto Load(const T* array) const {
    return hn::LoadN(hn::Rebind<T, FloatTag>(), array + index, count);
  }
  template <class V, typename T>
  HWY_INLINE void Store(V value, T* array) const {
    hn::StoreN(value, hn::Rebind<T, FloatTag>(), array + index, count);
  }
  HWY_INLINE FloatVector Pad(FloatVector value, FloatVector padding) const {
    return hn::IfThenElse(hn::FirstN(FloatTag(), count), value, padding);
  }

  int64_t index;
  size_t count;
};

// Calls `body(at)` for each vector of [0, count).
template <class Body>
HWY_INLINE void ForEachVector(int64_t count, Body body) {
  const int64_t lanes = hn::Lanes(FloatTag());
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) body(WholeVector{i});
  if (i < count) body(PartialVector{i, static_cast<size_t>(count - i)});
}

// Combines `term(at)` over the vectors of [begin, end), lane by lane.
template <class Combine, class Term>
HWY_INLINE FloatVector FoldVectors(int64_t begin, int64_t end,
                                   FloatVector identity, Combine combine,
                                   Term term) {
  const int64_t lanes = hn::Lanes(FloatTag());
  // Four chains hide the latency of `combine`.
  FloatVector a = identity, b = identity, c = identity, d = identity;
  int64_t i = begin;
  for (; i + 4 * lanes <= end; i += 4 * lanes) {
    a = combine(a, term(WholeVector{i}));
    b = combine(b, term(WholeVector{i + lanes}));
    c = combine(c, term(WholeVector{i + 2 * lanes}));
    d = combine(d, term(WholeVector{i + 3 * lanes}));
  }
  for (; i + lanes <= end; i += lanes) a = combine(a, term(WholeVector{i}));
  if (i < end) {
    const PartialVector tail = {i, static_cast<size_t>(end - i)};
    b = combine(b, tail.Pad(term(tail), identity));
  }
  return combine(combine(a, b), combine(c, d));
}

// The sum of `term(at)` over [0, count). Short blocks are summed in float32 and
// their totals in float64, so the error does not grow with the count.
template <class Term>
HWY_INLINE double SumVectors(int64_t count, Term term) {
  constexpr int64_t kBlock = 1024;
  const auto add = [](FloatVector a, FloatVector b)
                       HWY_ATTR { return hn::Add(a, b); };
  double sum = 0;
  for (int64_t begin = 0; begin < count; begin += kBlock) {
    const int64_t end = std::min(count, begin + kBlock);
    sum +=
        hn::ReduceSum(FloatTag(), FoldVectors(begin, end, Splat(0), add, term));
  }
  return sum;
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_ELEMENTWISE_VECTOR_LOOP_INL_H_

// Picks a maximum or a minimum with its index. A NaN beats any number, in both
// directions.

#ifndef TENON_OPS_SHARED_SEEK_H_
#define TENON_OPS_SHARED_SEEK_H_

#include <cmath>
#include <cstdint>

#include "ops/shared/extremes.h"
#include "ops/shared/host_device.h"

namespace tenon {

template <typename T>
struct Candidate {
  T value;
  int64_t index;
};

// What a search is for.
template <bool kMax>
struct Seek {
  template <typename T>
  TENON_HOST_DEVICE static bool Beats(T a, T b) {
    return (kMax ? a > b : a < b) || (std::isnan(a) && !std::isnan(b));
  }

  // Loses to every real candidate.
  template <typename T>
  Candidate<T> Nobody() const {
    return {kMax ? kLowest<T> : kHighest<T>, last_wins ? -1 : INT64_MAX};
  }

  // The winner.
  template <typename T>
  TENON_HOST_DEVICE Candidate<T> operator()(Candidate<T> a,
                                            Candidate<T> b) const {
    if (Beats(a.value, b.value)) return a;
    if (Beats(b.value, a.value)) return b;
    return (a.index > b.index) == last_wins ? a : b;
  }

  bool last_wins;  // A tie.
};

using SeekMaximum = Seek<true>;
using SeekMinimum = Seek<false>;

}  // namespace tenon

#endif  // TENON_OPS_SHARED_SEEK_H_

// A length whose prime factors are at most 7 takes Stockham's passes, which go
// back and forth between two arrays and need no reordering. Any other takes
// Bluestein's algorithm over those.

#include "ops/cpu/fft/fft.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "ops/shared/fourier/points.h"

namespace tenon::cpu {
namespace {

using Point = Fft::Point;

Point* Points(const Buffer& buffer) {
  return reinterpret_cast<Point*>(buffer.get());
}

Result<Buffer> AllocatePoints(int64_t count) {
  return Host().Allocate(count * sizeof(Point));
}

bool HasOnlySmallFactors(int64_t length) {
  for (const int factor : {2, 3, 5, 7}) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

// The least product of twos, threes and fives that is at least `least`.
int64_t NextQuickLength(int64_t least) {
  int64_t best = INT64_MAX;
  for (int64_t fives = 1; fives < 2 * least; fives *= 5) {
    for (int64_t odd = fives; odd < 2 * least; odd *= 3) {
      const auto twos = std::bit_ceil<uint64_t>((least + odd - 1) / odd);
      best = std::min<int64_t>(best, odd * twos);
    }
  }
  return best;
}

template <size_t kRadix>
using Group = std::array<Point, kRadix>;

// The transform of a few points, given the roots of unity of their number. For
// an odd number, points at mirrored places share their multiplications.
template <size_t kRadix>
Group<kRadix> Butterfly(const Group<kRadix>& x, const Group<kRadix>& roots) {
  if constexpr (kRadix == 2) {
    return {x[0] + x[1], x[0] - x[1]};
  } else if constexpr (kRadix == 4) {
    const Point even = x[0] + x[2], odd = x[1] + x[3];
    const Point real = x[0] - x[2], turned = TimesMinusI(x[1] - x[3]);
    return {even + odd, real + turned, even - odd, real - turned};
  } else {
    Group<kRadix> y = {x[0]};
    for (size_t j = 1; j <= kRadix / 2; ++j) {
      Point cosines = x[0], sines = {0, 0};
      for (size_t k = 1; k <= kRadix / 2; ++k) {
        const Point root = roots[j * k % kRadix];
        cosines = cosines + (x[k] + x[kRadix - k]) * root.real;
        sines = sines + (x[k] - x[kRadix - k]) * root.imaginary;
      }
      y[0] = y[0] + (x[j] + x[kRadix - j]);
      y[j] = cosines - TimesMinusI(sines);
      y[kRadix - j] = cosines + TimesMinusI(sines);
    }
    return y;
  }
}

// The array holds `stride` interleaved signals. A pass turns each into kRadix
// shorter ones, until all have one point.
struct Passes {
  template <size_t kRadix>
  void RunAll() {
    while (length / stride % kRadix == 0) {
      RunOne<kRadix>(data, spare);
      std::swap(data, spare);
      stride *= kRadix;
    }
  }

  template <size_t kRadix>
  void RunOne(const Point* __restrict from, Point* __restrict to) const {
    const int64_t part = length / kRadix;
    Group<kRadix> own_roots, twiddles, x;
    for (size_t k = 0; k < kRadix; ++k) own_roots[k] = roots[k * part];
    for (int64_t first = 0; first < part; first += stride) {
      for (size_t k = 1; k < kRadix; ++k) twiddles[k] = roots[k * first];
      for (int64_t i = 0; i < stride; ++i) {
        for (size_t k = 0; k < kRadix; ++k) x[k] = from[k * part + first + i];
        const Group<kRadix> y = Butterfly(x, own_roots);
        Point* const target = to + kRadix * first + i;
        target[0] = y[0];
        for (size_t k = 1; k < kRadix; ++k) {
          target[k * stride] = first == 0 ? y[k] : y[k] * twiddles[k];
        }
      }
    }
  }

  int64_t length;
  const Point* roots;
  Point* data;
  Point* spare;
  int64_t stride = 1;
};

}  // namespace

Result<Fft> Fft::Create(int64_t length, int64_t lines, int threads) {
  Fft fft;
  fft.length_ = length;
  fft.padded_ =
      HasOnlySmallFactors(length) ? length : NextQuickLength(2 * length - 1);
  fft.lines_ = lines;
  const int64_t cost = fft.padded_ * std::bit_width<uint64_t>(fft.padded_);
  fft.tasks_ = std::clamp<int64_t>(lines / GrainFor(cost), 1, threads);
  TENON_ASSIGN(fft.roots_, AllocatePoints(fft.padded_));
  for (int64_t k = 0; k < fft.padded_; ++k) {
    Points(fft.roots_)[k] = RootOfUnity(k, fft.padded_);
  }
  if (fft.padded_ != length) TENON_TRY(fft.MakeChirp());
  return fft;
}

Status Fft::MakeChirp() {
  TENON_ASSIGN(chirp_, AllocatePoints(length_));
  TENON_ASSIGN(filter_, AllocatePoints(padded_));
  TENON_ASSIGN(Buffer spare, AllocatePoints(padded_));
  Point* const filter = Points(filter_);
  std::fill_n(filter, padded_, Point{0, 0});
  // The square is reduced as an integer, which keeps long chirps accurate.
  for (int64_t k = 0, square = 0; k < length_; ++k) {
    Points(chirp_)[k] = RootOfUnity(square, 2 * length_);
    filter[k] = Conjugate(Points(chirp_)[k]) * (1.0 / padded_);
    if (k > 0) filter[padded_ - k] = filter[k];
    square = (square + 2 * k + 1) % (2 * length_);
  }
  if (TransformPadded(filter, Points(spare)) != filter) filter_ = spare;
  return Ok();
}

Point* Fft::TransformPadded(Point* data, Point* spare) const {
  Passes passes = {padded_, Points(roots_), data, spare};
  passes.RunAll<4>();
  passes.RunAll<2>();
  passes.RunAll<3>();
  passes.RunAll<5>();
  passes.RunAll<7>();
  return passes.data;
}

Point* Fft::TransformByChirp(Point* data, Point* spare) const {
  const Point* const chirp = Points(chirp_);
  const Point* const filter = Points(filter_);
  for (int64_t k = 0; k < length_; ++k) data[k] = data[k] * chirp[k];
  std::fill(data + length_, data + padded_, Point{0, 0});
  if (TransformPadded(data, spare) != data) std::swap(data, spare);
  for (int64_t k = 0; k < padded_; ++k) {
    data[k] = Conjugate(data[k] * filter[k]);
  }
  data = TransformPadded(data, spare);
  for (int64_t k = 0; k < length_; ++k) data[k] = Conjugate(data[k]) * chirp[k];
  return data;
}

void Fft::Run(FunctionRef<void(int64_t, Point*)> load,
              FunctionRef<void(int64_t, const Point*)> store,
              std::byte* scratch, ThreadPool& pool) const {
  // Scratch space goes by task, so that one long line does not take it for
  // every thread.
  pool.ForEach(tasks_, [&](int64_t task, int /*thread*/) {
    Point* const data = reinterpret_cast<Point*>(scratch) + task * 2 * padded_;
    const int64_t end = lines_ * (task + 1) / tasks_;
    for (int64_t line = lines_ * task / tasks_; line < end; ++line) {
      load(line, data);
      store(line, padded_ == length_ ? TransformPadded(data, data + padded_)
                                     : TransformByChirp(data, data + padded_));
    }
  });
}

}  // namespace tenon::cpu

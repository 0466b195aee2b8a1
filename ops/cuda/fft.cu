// Stockham's passes go back and forth between two arrays. A length with a large
// prime factor takes Bluestein's algorithm over those.

#include "ops/cuda/fft.h"

#include <bit>
#include <utility>

#include "ops/cuda/launch.h"
#include "ops/cuda/open_gpu.h"
#include "runtime/path_log.h"

namespace tenon::cuda {
namespace {

using Point = FourierPoint;

// A pass costs each point as many terms as its radix. Small factors share one
// up to the first bound, since each also goes through memory.
constexpr int64_t kBestRadix = 8, kLargestRadix = 61;

// Zero if the length has no small factor.
int64_t NextRadix(int64_t length) {
  for (int64_t radix = kBestRadix; radix > 1; --radix) {
    if (length % radix == 0) return radix;
  }
  for (int64_t radix = kBestRadix + 1; radix <= kLargestRadix; ++radix) {
    if (length % radix == 0) return radix;
  }
  return 0;
}

bool HasOnlySmallFactors(int64_t length) {
  while (const int64_t radix = NextRadix(length)) length /= radix;
  return length == 1;
}

template <typename Function>
Result<Tensor> UploadTable(int64_t count, const Device& gpu, Function entry) {
  TENON_ASSIGN(Tensor table,
               Tensor::Allocate(ElementType::kComplex128, {count}));
  for (int64_t i = 0; i < count; ++i) table.mutable_data<Point>()[i] = entry(i);
  return Upload(table, gpu);
}

struct Passes {
  // Leaves the transforms of the first `lines` of `data` there.
  Status Run(int64_t lines, Stream& stream) {
    const int64_t n = length;
    const Point* const turns = roots;
    // A line holds `stride` interleaved signals, and a pass turns each into
    // `radix` shorter ones.
    for (int64_t stride = 1; stride < n;) {
      const int64_t radix = NextRadix(n / stride), gap = n / radix;
      const Point* const from = data;
      Point* const to = spare;
      TENON_TRY(ForEach(stream, lines * n, [=] __device__(int64_t i) {
        const int64_t place = i % n, group = place / stride,
                      bin = group % radix;
        const int64_t first = group / radix * stride;
        const Point* const terms = from + (i - place) + first + place % stride;
        int64_t turn = bin * first;
        Point sum = {0, 0};
        for (int64_t k = 0; k < radix; ++k) {
          sum =
              sum + (turn == 0 ? terms[k * gap] : terms[k * gap] * turns[turn]);
          turn += bin * gap;
          if (turn >= n) turn -= n;
        }
        to[i] = sum;
      }));
      std::swap(data, spare);
      stride *= radix;
    }
    return Ok();
  }

  int64_t length;
  const Point* roots;
  Point* data;
  Point* spare;
};

// The filter, which is the chirp's conjugate, is transformed as one more line.
Result<const Point*> TransformByChirp(Passes passes, const Point* chirp,
                                      int64_t length, int64_t lines,
                                      Stream& stream) {
  const int64_t padded = passes.length;
  std::swap(passes.data, passes.spare);
  TENON_TRY(ForEach(stream, (lines + 1) * padded, [=] __device__(int64_t i) {
    const int64_t line = i / padded, k = i % padded;
    const int64_t distance = line == lines && k >= length ? padded - k : k;
    passes.data[i] = distance >= length ? Point{0, 0}
                     : line == lines
                         ? Conjugate(chirp[distance])
                         : passes.spare[line * length + k] * chirp[k];
  }));
  TENON_TRY(passes.Run(lines + 1, stream));
  TENON_TRY(ForEach(stream, lines * padded, [=] __device__(int64_t i) {
    passes.data[i] =
        Conjugate(passes.data[i] * passes.data[lines * padded + i % padded]);
  }));
  TENON_TRY(passes.Run(lines, stream));
  TENON_TRY(ForEach(stream, lines * length, [=] __device__(int64_t i) {
    const int64_t k = i % length;
    passes.spare[i] = Conjugate(passes.data[i / length * padded + k]) *
                      chirp[k] * (1.0 / padded);
  }));
  return passes.spare;
}

}  // namespace

Result<Fft> Fft::Create(int64_t length, int64_t lines, const Device& gpu) {
  Fft fft;
  fft.length_ = fft.padded_ = length;
  fft.lines_ = lines;
  TENON_TRY(CheckedBytes(ElementType::kComplex128, {lines, length}).status());
  if (!HasOnlySmallFactors(length)) {
    fft.padded_ = std::bit_ceil<uint64_t>(2 * length - 1);
    ++lines;
    // k * k modulo 2 * length, by differences so that it cannot overflow.
    int64_t square = 0;
    TENON_ASSIGN(
        fft.chirp_, UploadTable(length, gpu, [&](int64_t k) {
          return RootOfUnity(
              std::exchange(square, (square + 2 * k + 1) % (2 * length)),
              2 * length);
        }));
  }
  TENON_ASSIGN(fft.roots_, UploadTable(fft.padded_, gpu, [&](int64_t k) {
                 return RootOfUnity(k, fft.padded_);
               }));
  ScratchLayout scratch;
  for (ScratchArray<Point>& array : fft.arrays_) {
    TENON_ASSIGN(array, scratch.Add<Point>({lines, fft.padded_}));
  }
  fft.scratch_bytes = scratch.bytes();
  return fft;
}

Result<const Point*> Fft::Run(std::byte* scratch, Stream& stream) const {
  Passes passes = {padded_, roots_.data<Point>(), arrays_[0].In(scratch),
                   arrays_[1].In(scratch)};
  NotePath(padded_ == length_ ? "Stockham" : "Bluestein");
  if (padded_ != length_)
    return TransformByChirp(passes, chirp_.data<Point>(), length_, lines_,
                            stream);
  TENON_TRY(passes.Run(lines_, stream));
  return passes.data;
}

}  // namespace tenon::cuda

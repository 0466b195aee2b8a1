// Prepares strips of rows for the 8-bit GEMM on CPUs without VNNI. Elements are
// *centred*, which leaves most of them small. They lose their zero point or, in
// a block of many rows, a row that is typical of it. That row is then
// multiplied once, and its sums are added to all.
//
// Widening both factors to 16 bits is always exact, but takes two
// multiplications for a step. One is enough for x86's multiplication of bytes,
// which adds pairs of products in 16 bits. A strip is cut into *runs* of steps
// over which those sums provably fit:
//
// - The instruction saturates. Weights are at most 255, so it does not while a
//   pair's magnitudes add up to at most 127. A word with a larger pair is an
//   *outlier*, and is widened on its own.
// - A run adds pairs with wrapping, starting from -128 times the sum of its
//   elements. So it ends on the sum for signed weights, of at most 128, and
//   that fits while the elements' magnitudes add up to at most 255.
//
// A strip with short runs or many outliers is widened whole.

#if defined(TENON_OPS_CPU_QUANTIZED_CENTRED_STRIPS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_CENTRED_STRIPS_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_CENTRED_STRIPS_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_CENTRED_STRIPS_INL_H_
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/quantized/block_sums.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// A word for each row of a strip, in a vector of 256 bits.
struct StripWords {
  static constexpr int kCount = 8;
  uint32_t rows[kCount];
};

struct Run {
  // For each row, where its two sums of 16 bits start.
  uint32_t starts[StripWords::kCount - 1];
  uint32_t steps;
};

struct Outlier {
  uint32_t step;
  uint32_t row;
  int16_t even[2];
  int16_t odd[2];
};

// The head of a strip's memory.
struct alignas(64) CentredStrip {
  // A strip has at most a run for two steps, and an outlier for each. The last
  // step may add one run and a word of outliers before that is checked.
  static uint64_t Bytes(int64_t steps) {
    return sizeof(CentredStrip) + (steps + 4) * 2 * sizeof(StripWords);
  }

  // With runs, one of bytes a step. Otherwise two of 16-bit pairs: the even
  // elements, and the odd ones.
  StripWords* words() { return reinterpret_cast<StripWords*>(this + 1); }
  Run* runs() { return reinterpret_cast<Run*>(words() + steps); }
  Outlier* outliers() {
    return reinterpret_cast<Outlier*>(runs() + steps / 2 + 2);
  }

  // For each row, -128 times the sum of the elements that are widened. It makes
  // up for their weights being unsigned.
  uint32_t corrections[StripWords::kCount];
  int64_t steps;
  int64_t run_count;  // 0 if the strip is widened.
  int64_t outlier_count;
};

// What the rows lose in each step.
struct Centres {
  const StripWords& operator[](int64_t step) const {
    return words[step * stride];
  }

  const StripWords* words;
  int64_t stride;  // 0 if all steps lose the same.
};

// Four steps of four rows, of which the last two may be absent.
template <int kRows>
HWY_INLINE void TransposeWords(const uint8_t* const* starts, int64_t offset,
                               StripWords* words, int first_row) {
  constexpr hn::Full128<uint32_t> kWords;
  const auto load = [&](int row) HWY_ATTR {
    return row < kRows
               ? hn::BitCast(kWords,
                             hn::LoadU(hn::Full128<uint8_t>(),
                                       starts[first_row + row] + offset))
               : hn::Zero(kWords);
  };
  const auto store = [&](auto even_rows, auto odd_rows, int step) HWY_ATTR {
    hn::StoreU(hn::InterleaveLower(kWords, even_rows, odd_rows), kWords,
               words[step].rows + first_row);
    hn::StoreU(hn::InterleaveUpper(kWords, even_rows, odd_rows), kWords,
               words[step + 1].rows + first_row);
  };
  const auto a = load(0), b = load(1), c = load(2), d = load(3);
  store(hn::InterleaveLower(kWords, a, c), hn::InterleaveLower(kWords, b, d),
        0);
  store(hn::InterleaveUpper(kWords, a, c), hn::InterleaveUpper(kWords, b, d),
        2);
}

// Copies the rows from `first` on side by side. What belongs to no row, or to
// no segment, is left at its centre.
inline void InterleaveRows(const ByteRows& a, int64_t first, Centres centres,
                           StripWords* words) {
  const int64_t rows = std::min<int64_t>(kStripRows, a.starts.size() - first);
  const int64_t length = RoundUp(a.segment_length, kStepLength);
  const auto copy = [&](int64_t count) HWY_ATTR {
    const uint8_t* starts[kStripRows];
    std::copy_n(&a.starts[first], count, starts);
    StripWords* target = words;
    for (const uint32_t segment : a.segments) {
      int64_t k = segment;
      const int64_t end = k + length;
      for (; count == kStripRows && k + 16 <= end; k += 16, target += 4) {
        TransposeWords<4>(starts, k, target, 0);
        TransposeWords<kStripRows - 4>(starts, k, target, 4);
      }
      for (; k < end; k += kStepLength, ++target) {
        *target = centres[target - words];
        for (int64_t row = 0; row < count; ++row)
          std::memcpy(&target->rows[row], starts[row] + k, kStepLength);
      }
    }
  };
  // The constant lets the compiler unroll the usual case.
  rows == kStripRows ? copy(kStripRows) : copy(rows);
  const int64_t tail = a.segment_length % kStepLength;
  if (tail == 0) return;
  const uint32_t kept = (1U << 8 * tail) - 1;
  const int64_t steps = CeilDiv(a.segment_length, kStepLength);
  for (size_t last = steps - 1; last < a.steps.size(); last += steps) {
    for (int row = 0; row < StripWords::kCount; ++row) {
      uint32_t& word = words[last].rows[row];
      word = (word & kept) | (centres[last].rows[row] & ~kept);
    }
  }
}

inline void WidenStrip(const StripWords* source, Centres centres,
                       CentredStrip& strip) {
  constexpr hn::CappedTag<uint32_t, StripWords::kCount> kWords;
  constexpr hn::RebindToSigned<decltype(kWords)> kSums;
  constexpr hn::Repartition<int16_t, decltype(kWords)> kPairs;
  const auto low_bytes = [&](auto words) HWY_ATTR {
    return hn::BitCast(kPairs, hn::And(words, hn::Set(kWords, 0x00ff00ff)));
  };
  StripWords* const target = strip.words();
  for (size_t row = 0; row < StripWords::kCount; row += hn::Lanes(kWords)) {
    auto correction = hn::Zero(kSums);
    for (int64_t step = 0, steps = strip.steps; step < steps; ++step) {
      const auto words = hn::LoadU(kWords, source[step].rows + row);
      const auto centre = hn::LoadU(kWords, centres[step].rows + row);
      const auto even = hn::Sub(low_bytes(words), low_bytes(centre));
      const auto odd = hn::Sub(low_bytes(hn::ShiftRight<8>(words)),
                               low_bytes(hn::ShiftRight<8>(centre)));
      hn::StoreU(hn::BitCast(kWords, even), kWords,
                 target[2 * step].rows + row);
      hn::StoreU(hn::BitCast(kWords, odd), kWords,
                 target[2 * step + 1].rows + row);
      correction =
          hn::Add(correction, hn::WidenMulPairwiseAdd(kSums, hn::Add(even, odd),
                                                      hn::Set(kPairs, -128)));
    }
    hn::StoreU(hn::BitCast(kWords, correction), kWords,
               strip.corrections + row);
  }
  strip.run_count = 0;
}

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
inline constexpr bool kHasRuns = true;

// Lists the words of the rows whose bits are set.
HWY_INLINE void AddOutliers(uint64_t rows, uint32_t step,
                            const StripWords& words, const StripWords& centres,
                            CentredStrip& strip) {
  for (; rows != 0; rows &= rows - 1) {
    const uint32_t row = std::countr_zero(rows);
    const auto element = [&](int i) {
      return static_cast<int16_t>((words.rows[row] >> 8 * i & 255) -
                                  (centres.rows[row] >> 8 * i & 255));
    };
    strip.outliers()[strip.outlier_count++] = {
        step, row, {element(0), element(2)}, {element(1), element(3)}};
    strip.corrections[row] -=
        128 * (element(0) + element(1) + element(2) + element(3));
  }
}

// Returns false if widening the strip would be faster.
inline bool CutIntoRuns(const StripWords* source, Centres centres,
                        CentredStrip& strip) {
  constexpr hn::Full256<uint32_t> kWords;
  constexpr hn::Full256<int16_t> kPairs;
  constexpr hn::Full256<uint8_t> kUnsigned;
  constexpr hn::Full256<int8_t> kSigned;
  // In vector instructions: what a step saves, and what the others cost.
  constexpr int64_t kStepGain = 24, kRunCost = 64, kOutlierCost = 28;
  // So many steps' gain is lent, lest a bad start decide for the whole strip.
  constexpr int64_t kCredit = 16;

  const int64_t steps = strip.steps;
  std::fill_n(strip.corrections, StripWords::kCount, 0);
  strip.outlier_count = 0;
  Run* const runs = strip.runs();
  int64_t run_count = 0, run_start = 0;
  auto used = hn::Zero(kPairs), start = used;
  const auto end_run = [&](int64_t step) HWY_ATTR {
    hn::StoreU(hn::BitCast(kWords, hn::Neg(start)), kWords,
               reinterpret_cast<uint32_t*>(runs + run_count));
    runs[run_count++].steps = step - std::exchange(run_start, step);
    used = start = hn::Zero(kPairs);
  };
  const auto pays = [&](int64_t step) {
    return run_count * kRunCost + strip.outlier_count * kOutlierCost <=
           std::min(steps, step + kCredit) * kStepGain;
  };
  for (int64_t step = 0; step < steps; ++step) {
    const auto bytes =
        hn::BitCast(kUnsigned, hn::LoadU(kWords, source[step].rows));
    const auto centre =
        hn::BitCast(kUnsigned, hn::LoadU(kWords, centres[step].rows));
    auto centred = hn::BitCast(kWords, hn::Sub(bytes, centre));
    auto sizes = hn::SatWidenMulPairwiseAdd(kPairs, hn::AbsDiff(bytes, centre),
                                            hn::Set(kSigned, 1));
    const auto is_outlier =
        hn::Ne(hn::And(hn::BitCast(kWords, sizes), hn::Set(kWords, 0xff80ff80)),
               hn::Zero(kWords));
    if (!hn::AllFalse(kWords, is_outlier)) {
      AddOutliers(hn::BitsFromMask(kWords, is_outlier), step, source[step],
                  centres[step], strip);
      if (!pays(step)) return false;
      centred = hn::IfThenZeroElse(is_outlier, centred);
      sizes = hn::BitCast(
          kPairs, hn::IfThenZeroElse(is_outlier, hn::BitCast(kWords, sizes)));
    }
    if (!hn::AllFalse(kPairs,
                      hn::Gt(hn::Add(used, sizes), hn::Set(kPairs, 255)))) {
      end_run(step);
      if (!pays(step)) return false;
    }
    used = hn::Add(used, sizes);
    start = hn::Add(start,
                    hn::SatWidenMulPairwiseAdd(kPairs, hn::Set(kUnsigned, 128),
                                               hn::BitCast(kSigned, centred)));
    hn::StoreU(centred, kWords, strip.words()[step].rows);
  }
  end_run(steps);
  strip.run_count = run_count;
  return pays(steps);
}
#else
inline constexpr bool kHasRuns = false;

inline bool CutIntoRuns(const StripWords*, Centres, CentredStrip&) {
  return false;
}
#endif

// One strip's interleaved rows and the centres, the typical row, and the
// strips.
inline uint64_t CentredBytes(int64_t rows, int64_t steps) {
  return (CeilDiv(rows, kStripRows) + 2) * CentredStrip::Bytes(steps);
}

inline CentredStrip& StripAt(const ByteRows& a, int64_t row) {
  return *reinterpret_cast<CentredStrip*>(a.prepared +
                                          CentredBytes(row, a.steps.size()));
}

// Widened, in its first row. It has no steps if the rows lose their zero
// points.
inline CentredStrip& TypicalRow(const ByteRows& a) {
  return *reinterpret_cast<CentredStrip*>(a.prepared +
                                          CentredStrip::Bytes(a.steps.size()));
}

inline StripWords ZeroPointsFrom(const ByteRows& a, int64_t first) {
  StripWords words = {};
  for (int64_t i = 0; i < kStripRows && first + i < std::ssize(a.starts); ++i)
    words.rows[i] =
        0x01010101U * a.zero_points[a.share_zero_point ? 0 : first + i];
  return words;
}

// Each element is the median of three rows'. Returns false unless three others
// lie clearly nearer to that than to the zero point.
inline bool FindTypicalRow(const ByteRows& a, StripWords* centres) {
  const auto sample = [&](size_t twelfths) {
    return a.starts[a.starts.size() * twelfths / 12];
  };
  const uint8_t* const samples[kStripRows] = {sample(1), sample(5), sample(9),
                                              sample(3), sample(7), sample(11)};
  ByteRows sampled = a;
  sampled.starts = samples;
  const StripWords zero_points = ZeroPointsFrom(a, 0);
  InterleaveRows(sampled, 0, {&zero_points, 0}, centres);

  constexpr hn::Full128<uint32_t> kWords;
  constexpr hn::Full128<uint8_t> kBytes;
  constexpr hn::Full128<uint64_t> kDistances;
  const auto others = [&](const StripWords& words) HWY_ATTR {
    return hn::BitCast(kBytes, hn::LoadU(kWords, words.rows + 3));
  };
  auto to_typical = hn::Zero(kDistances), to_zero = to_typical;
  for (StripWords& step : std::span(centres, a.steps.size())) {
    const auto row = [&](int i) HWY_ATTR {
      return hn::BitCast(kBytes, hn::Set(kWords, step.rows[i]));
    };
    const auto x = row(0), y = row(1), z = row(2), rest = others(step);
    const auto median =
        hn::BitCast(kWords, hn::Max(hn::Min(x, y), hn::Min(hn::Max(x, y), z)));
    const auto first = [&](size_t count) HWY_ATTR {
      return hn::IfThenElseZero(hn::FirstN(kWords, count), median);
    };
    to_typical = hn::Add(
        to_typical, hn::SumsOf8AbsDiff(rest, hn::BitCast(kBytes, first(3))));
    to_zero = hn::Add(to_zero, hn::SumsOf8AbsDiff(rest, others(zero_points)));
    hn::StoreU(median, kWords, step.rows);
    hn::StoreU(first(kStripRows - 4), kWords, step.rows + 4);
  }
  if (5 * hn::ReduceSum(kDistances, to_typical) >=
      4 * hn::ReduceSum(kDistances, to_zero))
    return false;
  TypicalRow(a).steps = std::ssize(a.steps);
  WidenStrip(centres, {&zero_points, 0}, TypicalRow(a));
  return true;
}

inline void CentreRows(const ByteRows& a, int64_t columns) {
  // Finding the runs takes about as long as they save on so many.
  constexpr int64_t kLeastColumns = 8 * hn::MaxLanes(FloatTag());
  // With fewer, a typical row costs more than it saves.
  constexpr int64_t kLeastRows = 6 * kStripRows;
  // Neighbouring strips are alike, so after failures only a few are tried.
  constexpr int kRetryPeriod = 6;

  const int64_t rows = std::ssize(a.starts), steps = std::ssize(a.steps);
  const bool seeks_runs = kHasRuns && columns >= kLeastColumns;
  auto* const interleaved = reinterpret_cast<StripWords*>(a.prepared);
  StripWords zero_points;
  Centres centres = {&zero_points, 0};
  TypicalRow(a).steps = 0;
  if (seeks_runs && a.share_zero_point && rows >= kLeastRows &&
      FindTypicalRow(a, interleaved + steps))
    centres = {interleaved + steps, 1};
  for (int64_t first = 0, failures = 0; first < rows; first += kStripRows) {
    zero_points = ZeroPointsFrom(a, first);
    InterleaveRows(a, first, centres, interleaved);
    CentredStrip& strip = StripAt(a, first);
    strip.steps = steps;
    const bool tries =
        seeks_runs && (failures < 2 || failures % kRetryPeriod == 0);
    if (tries && CutIntoRuns(interleaved, centres, strip)) {
      failures = 0;
    } else {
      ++failures;
      WidenStrip(interleaved, centres, strip);
    }
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_QUANTIZED_CENTRED_STRIPS_INL_H_

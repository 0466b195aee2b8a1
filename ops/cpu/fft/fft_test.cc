#include "ops/cpu/fft/fft.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

using Signal = std::vector<std::complex<double>>;

Signal RandomSignal(int64_t size) {
  const std::vector<double> parts = RandomValues<double>(2 * size, 1);
  Signal signal(size);
  for (int64_t i = 0; i < size; ++i) signal[i] = {parts[i], parts[size + i]};
  return signal;
}

Signal Transform(const Signal& signals, int64_t length, int threads) {
  ThreadPool pool(threads);
  const Fft fft = *Fft::Create(length, signals.size() / length, threads);
  Signal spectra(signals.size());
  fft.Run(
      [&](int64_t line, Fft::Point* signal) {
        for (int64_t i = 0; i < length; ++i) {
          const std::complex<double> value = signals[line * length + i];
          signal[i] = {value.real(), value.imag()};
        }
      },
      [&](int64_t line, const Fft::Point* bins) {
        for (int64_t i = 0; i < length; ++i) {
          spectra[line * length + i] = {bins[i].real, bins[i].imaginary};
        }
      },
      Host().Allocate(fft.scratch_bytes())->get(), pool);
  return spectra;
}

void ExpectPlainSum(const Signal& signal, const Signal& spectrum, int64_t bin) {
  const int64_t length = std::ssize(signal);
  std::complex<long double> sum = 0;
  for (int64_t j = 0; j < length; ++j) {
    const double angle = -2 * std::numbers::pi * (j * bin % length) / length;
    sum += signal[j] * std::polar(1.0, angle);
  }
  EXPECT_LT(std::abs(spectrum[bin] - std::complex<double>(sum)),
            1e-14 * std::sqrt(length))
      << "bin " << bin << " of " << length;
}

TEST(FftTest, MatchesPlainSumAtEveryShortLength) {
  for (int64_t length = 1; length <= 130; ++length) {
    const Signal signal = RandomSignal(length);
    const Signal spectrum = Transform(signal, length, 1);
    for (int64_t bin = 0; bin < length; ++bin) {
      ExpectPlainSum(signal, spectrum, bin);
    }
  }
}

TEST(FftTest, StaysAccurateAtLongLengths) {
  for (const int64_t length : {65536, 44100, 100003, 2 * 3 * 5 * 7 * 11 * 13}) {
    const Signal signal = RandomSignal(length);
    const Signal spectrum = Transform(signal, length, 1);
    for (int64_t bin = 0; bin < length; bin += length / 7 + 1) {
      ExpectPlainSum(signal, spectrum, bin);
    }
  }
}

TEST(FftTest, GivesEachLineItsOwnSpectrumOnAnyThreads) {
  for (const int64_t length : {400, 401}) {
    const Signal signals = RandomSignal(50 * length);
    const Signal spectra = Transform(signals, length, 3);
    EXPECT_TRUE(spectra == Transform(signals, length, 1));
    const Signal last(signals.end() - length, signals.end());
    EXPECT_TRUE(Transform(last, length, 1) ==
                Signal(spectra.end() - length, spectra.end()));
  }
}

}  // namespace
}  // namespace tenon::cpu

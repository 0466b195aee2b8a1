// Prints two rates of one core, in operations a second: that of multiply-adds
// alone, and that of a product of 1024 cubed. They are measured in turns.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <vector>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/gemm/test_values.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gemm/peak.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// Returns a sum that depends on all of them.
float MultiplyAdd(int64_t operations, const float* values) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<float> d;
  // Enough independent sums to fill two pipes.
  constexpr int kSums = 12;
  const auto a = hn::Load(d, values), b = hn::Load(d, values + hn::Lanes(d));
  hn::Vec<decltype(d)> sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Set(d, values[i]);
  for (int64_t step = operations / (2 * kSums * hn::Lanes(d)); step > 0;
       --step) {
#pragma unroll
    for (auto& sum : sums) sum = hn::MulAdd(a, b, sum);
  }
  for (int i = 1; i < kSums; ++i) sums[0] = hn::Add(sums[0], sums[i]);
  return hn::ReduceSum(d, sums[0]);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

constexpr int64_t kSide = 1024;
constexpr int64_t kOperations = 2 * kSide * kSide * kSide;
constexpr int kRounds = 41;

double Rate(FunctionRef<void()> work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> taken =
      std::chrono::steady_clock::now() - start;
  return kOperations / taken.count();
}

double Median(std::vector<double> rates) {
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

void PrintRates() {
  const Buffer a = RandomBuffer(kSide * kSide), c = RandomBuffer(kSide * kSide);
  ThreadPool pool(1);
  const auto b =
      *PackedMatrix<float>::Pack(Floats(a), kSide, kSide, {kSide}, pool);
  const GemmPlan<float> plan(
      {kSide, kSide, kSide, {}, {kSide}, std::nullopt, {kSide}}, 1);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
  std::vector<double> peaks, products;
  for (int round = 0; round < kRounds; ++round) {
    peaks.push_back(Rate([&] {
      *Floats(c) = TENON_DISPATCH(MultiplyAdd)(kOperations, Floats(a));
    }));
    products.push_back(Rate([&] {
      plan.Run({Floats(a), b.panels(), Floats(c)}, scratch.get(), pool);
    }));
  }
  std::printf("%.0f %.0f\n", Median(peaks), Median(products));
}

}  // namespace
}  // namespace tenon::cpu

int main() { tenon::cpu::PrintRates(); }
#endif

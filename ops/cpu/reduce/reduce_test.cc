#include "ops/cpu/reduce/reduce.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/reduce/log_sum_exp.h"
#include "ops/cpu/reduce/moments.h"
#include "ops/cpu/reduce/search.h"
#include "runtime/base/shape.h"
#include "runtime/base/text.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {
namespace {

using ReduceTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, ReduceTest, EveryCpu(), CpuName);

template <typename T>
using Function = void(const Reduction&, const T*, T*, ThreadPool&);

struct Case {
  Shape shape, axes;
};

std::vector<Case> Cases() {
  return {
      {{}, {}},
      {{7, 3}, {}},
      {{3, 1, 5}, {1}},
      {{0, 3}, {1}},
      {{2, 0, 3}, {1}},
      {{70001}, {0}},
      {{301, 131}, {1}},
      {{2, 67, 523}, {1}},
      {{13001, 3}, {0}},
      {{5, 7, 1103}, {2, 0}},
      {{3, 4, 5, 6, 7}, {1, 3}},
      {{3, 4, 5, 6, 7}, {0, 2, 4}},
  };
}

template <typename T>
std::vector<T> Reduced(Function<T>* function, const Case& test,
                       const std::vector<T>& input, int threads = 1) {
  ThreadPool pool(threads);
  const Reduction plan(test.shape, test.axes);
  std::vector<T> output(plan.outputs());
  function(plan, input.data(), output.data(), pool);
  return output;
}

template <typename Total, typename T>
std::vector<Total> PlainLoop(const Case& test, const std::vector<T>& input,
                             Total identity, Total (*combine)(Total, Total)) {
  Shape kept = test.shape;
  for (const int64_t axis : test.axes) kept[axis] = 1;
  const Shape strides = BroadcastStrides(kept, kept.size());
  std::vector<Total> totals(Product(kept), identity);
  for (size_t i = 0; i < input.size(); ++i) {
    Total& total = totals[StridedOffset(test.shape, strides, i)];
    total = combine(total, input[i]);
  }
  return totals;
}

template <typename T>
void CheckFloats(double tolerance) {
  const struct {
    Function<T>* function;
    double identity;
    double (*combine)(double, double);
    double tolerance;
  } operations[] = {
      {ReduceSum, 0, [](double a, double b) { return a + b; }, tolerance},
      {ReduceSumSquare, 0, [](double a, double b) { return a + b * b; },
       tolerance},
      {ReduceL1, 0, [](double a, double b) { return a + std::abs(b); },
       tolerance},
      // Rounding errors add up over these, in whatever order.
      {ReduceL2, 0, [](double a, double b) { return std::hypot(a, b); },
       10 * tolerance},
      {ReduceLogSumExp, -HUGE_VAL,
       [](double a, double b) { return b + std::log1p(std::exp(a - b)); },
       10 * tolerance},
      {ReduceProduct, 1, [](double a, double b) { return a * b; },
       100 * tolerance},
      {ReduceMax, -HUGE_VAL, [](double a, double b) { return std::max(a, b); }},
      {ReduceMin, HUGE_VAL, [](double a, double b) { return std::min(a, b); }},
  };
  for (const Case& test : Cases()) {
    SCOPED_TRACE(StrCat(test.shape, " over ", test.axes));
    const auto input = RandomArray<T>(Product(test.shape), 0.99, 1.01);
    for (const auto& [function, identity, combine, relative] : operations) {
      const auto output = Reduced(function, test, input);
      const auto expected = PlainLoop(test, input, identity, combine);
      ASSERT_EQ(output.size(), expected.size());
      for (size_t i = 0; i < output.size(); ++i) {
        if (output[i] == expected[i]) continue;
        ASSERT_NEAR(output[i] / expected[i], 1, relative);
      }
      EXPECT_EQ(Reduced(function, test, input, 3), output);
    }
  }
}

TEST_P(ReduceTest, Float32MatchesPlainLoop) { CheckFloats<float>(1e-6); }

TEST(ReducePlainTest, Float64MatchesPlainLoop) { CheckFloats<double>(1e-13); }

TEST(ReducePlainTest, IntegersWrap) {
  for (const Case& test : Cases()) {
    const auto input = RandomArray<int32_t>(Product(test.shape), -2e9, 2e9);
    const auto sums = PlainLoop<uint32_t>(test, input, 0,
                                          [](auto a, auto b) { return a + b; });
    EXPECT_EQ(Reduced<int32_t>(ReduceSum, test, input, 2),
              std::vector<int32_t>(sums.begin(), sums.end()));
  }
}

TEST(ReducePlainTest, IntegerMeanDoesNotOverflow) {
  EXPECT_EQ(Reduced<int32_t>(ReduceMean, {{2, 2}, {1}},
                             {INT32_MAX, INT32_MAX, -1, -2}),
            (std::vector{INT32_MAX, -1}));
  EXPECT_EQ(Reduced<int32_t>(ReduceMean, {{0}, {0}}, {})[0], 0);
}

TEST_P(ReduceTest, LongMeansStayAccurate) {
  const std::vector<float> input(10'000'000, 0.1f);
  for (const Case& test :
       {Case{{10'000'000}, {0}}, Case{{2'000'000, 5}, {0}}}) {
    for (const float mean : Reduced<float>(ReduceMean, test, input, 2)) {
      EXPECT_NEAR(mean, 0.1f, 1e-7);
    }
  }
}

TEST_P(ReduceTest, ExtremesKeepNanFromAnyPosition) {
  constexpr int64_t kSide = 75;
  std::vector<float> input = RandomArray(kSide * kSide);
  for (int64_t i = 0; i < kSide; ++i) input[i * kSide + i] = NAN;
  for (Function<float>* function :
       std::vector<Function<float>*>{ReduceMax, ReduceMin}) {
    for (const int64_t axis : {0, 1}) {
      for (const float result :
           Reduced(function, {{kSide, kSide}, {axis}}, input)) {
        EXPECT_TRUE(std::isnan(result));
      }
    }
  }
}

TEST_P(ReduceTest, MomentsSurviveALargeMean) {
  constexpr double kCenter = 20000;
  ThreadPool one(1), three(3);
  for (const Case& test : Cases()) {
    SCOPED_TRACE(StrCat(test.shape, " over ", test.axes));
    const Reduction plan(test.shape, test.axes);
    if (plan.terms() == 0) continue;
    const auto input =
        RandomArray<float>(Product(test.shape), kCenter - 1, kCenter + 1);
    const auto sums = PlainLoop<double>(
        test, input, 0, [](double a, double b) { return a + (b - kCenter); });
    const auto squares = PlainLoop<double>(
        test, input, 0,
        [](double a, double b) { return a + (b - kCenter) * (b - kCenter); });
    std::vector<Moments> moments(plan.outputs()), threaded(plan.outputs());
    ReduceMoments(plan, input.data(), moments.data(), one);
    ReduceMoments(plan, input.data(), threaded.data(), three);
    for (size_t i = 0; i < moments.size(); ++i) {
      const double offset = sums[i] / plan.terms();
      ASSERT_NEAR(moments[i].mean, kCenter + offset, 1e-6);
      ASSERT_NEAR(moments[i].variance,
                  squares[i] / plan.terms() - offset * offset, 1e-6);
      ASSERT_EQ(moments[i].mean, threaded[i].mean);
      ASSERT_EQ(moments[i].variance, threaded[i].variance);
    }
  }
}

TEST_P(ReduceTest, SearchInVectorsMatchesPlainSearch) {
  ThreadPool one(1), three(3);
  for (const Case& test : Cases()) {
    SCOPED_TRACE(StrCat(test.shape, " over ", test.axes));
    const Reduction plan(test.shape, test.axes);
    if (plan.terms() == 0) continue;
    const auto whole = RandomArray<int32_t>(Product(test.shape), -50, 50);
    const std::vector<float> input(whole.begin(), whole.end());
    const auto check = [&](auto seek) {
      std::vector<int64_t> found(plan.outputs()), expected(plan.outputs());
      Search(plan, seek, input.data(), found.data(), three);
      Search(plan, seek, whole.data(), expected.data(), one);
      EXPECT_EQ(found, expected);
    };
    for (const bool last_wins : {false, true}) {
      check(SeekMaximum{last_wins});
      check(SeekMinimum{last_wins});
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

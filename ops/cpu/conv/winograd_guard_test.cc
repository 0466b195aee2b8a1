// Holds every output to its own window, on inputs made to upset its neighbours.

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/conv/guarded_conv.h"
#include "ops/cpu/conv/plain_conv.h"
#include "ops/cpu/conv/test_windows.h"
#include "ops/cpu/every_cpu.h"

namespace tenon::cpu {
namespace {

class Draws {
 public:
  double Normal() { return normal_(random_); }
  double Uniform() { return std::uniform_real_distribution<>()(random_); }
  bool Chance(double probability) { return Uniform() < probability; }
  // From 1 to 10^decades, evenly in the exponent.
  double Magnitude(double decades) { return std::pow(10, decades * Uniform()); }

 private:
  std::mt19937_64 random_{1};
  std::normal_distribution<> normal_;
};

constexpr int kFilterCount = 32;

struct Layer {
  const char* name;
  Window window;
  int64_t channels;

  FilterShape shape() const {
    return {1, kFilterCount, channels, KernelTaps(window)};
  }
};

std::vector<Layer> Layers() {
  const WindowAxis square = Axis(22, 3, 1, 1, 1),
                   dilated = Axis(24, 3, 1, 2, 2, 2);
  return {
      {"3x3", {2, {square, square}}, 32},
      {"deep 3x3", SquareWindow(12, 3, 1), 272},
      {"dilated 3x3", {1, {dilated, dilated}}, 16},
      {"three taps", {2, {Axis(401, 3, 1, 1, 1)}}, 64},
      {"five taps", {1, {Axis(9, 1, 1, 1, 1), Axis(60, 5, 1, 2, 2)}}, 32},
      {"eleven taps", {1, {Axis(1100, 11, 1, 15, 15, 3)}}, 32},
      {"5x5", {1, {Axis(9, 5, 1, 2, 2), Axis(36, 5, 1, 2, 2)}}, 20},
      {"3x3x3",
       {1, {Axis(4, 3, 1, 1, 1), Axis(8, 3, 1, 1, 1), Axis(12, 3, 1, 1, 1)}},
       24},
  };
}

struct Filters {
  const char* name;
  double (*weight)(Draws& draws, int64_t filter, int64_t channel, int64_t tap);
  // Whether they must have a profile, so that the guard is put to the test.
  bool suit_winograd = false;
};

constexpr Filters kFilters[] = {
    {"normal", [](Draws& draws, auto...) { return draws.Normal(); }, true},
    {"positive", [](Draws& draws, auto...) { return draws.Uniform(); }, true},
    {"heavy tails",
     [](Draws& draws, auto...) { return draws.Normal() * draws.Magnitude(1); },
     true},
    {"pruned", [](Draws& draws,
                  auto...) { return draws.Chance(0.5) ? draws.Normal() : 0; }},
    {"near the identity",
     [](Draws& draws, int64_t filter, int64_t channel, int64_t tap) {
       return (filter == channel && tap == 1) + 0.01 * draws.Normal();
     }},
    {"causal", [](Draws& draws, int64_t, int64_t,
                  int64_t tap) { return tap == 2 ? 0 : draws.Normal(); }},
    {"with a first layer of zeros",
     [](Draws& draws, int64_t, int64_t, int64_t tap) {
       return tap < 5 ? 0 : draws.Normal();
     }},
    {"in blocks",
     [](Draws& draws, int64_t filter, int64_t channel, int64_t) {
       return filter % 2 == 0 && channel % 4 == 0 ? 0 : draws.Normal();
     },
     true},
    {"with one that is pruned",
     [](Draws& draws, int64_t filter, int64_t, int64_t) {
       return filter == 1 && draws.Chance(0.8) ? 0 : draws.Normal();
     }},
    {"pointwise in the loud channels",
     [](Draws& draws, int64_t filter, int64_t channel, int64_t tap) {
       return filter < 8 && channel % 4 == 0 && tap != 1 ? 0 : draws.Normal();
     }},
    {"pointwise in one channel",
     [](Draws& draws, int64_t, int64_t channel, int64_t tap) {
       return channel == 1 && tap != 1 ? 0 : draws.Normal();
     }},
    {"of unequal scales",
     [](Draws& draws, int64_t filter, int64_t channel, int64_t) {
       return draws.Normal() * std::pow(0.1, filter % 9 + channel % 5);
     },
     true},
};

struct Inputs {
  const char* name;
  // `odd` is 1 for most pixels, and for the others a large magnitude.
  double (*element)(Draws& draws, int64_t pixel, int64_t channel, double odd);
};

constexpr Inputs kInputs[] = {
    {"loud pixels", [](Draws& draws, int64_t, int64_t,
                       double odd) { return draws.Normal() * odd; }},
    {"a fill value",
     [](Draws& draws, int64_t, int64_t, double odd) {
       return odd > 1 ? -odd : draws.Normal();
     }},
    {"spikes after a ReLU",
     [](Draws& draws, int64_t, int64_t, double odd) {
       return std::max(0.0, draws.Normal()) * (draws.Chance(0.06) ? odd : 1);
     }},
    {"spikes beside loud channels",
     [](Draws& draws, int64_t, int64_t channel, double odd) {
       return draws.Normal() * (channel % 4 == 0 ? 1000
                                : channel == 1   ? odd
                                                 : 1);
     }},
    {"sparse",
     [](Draws& draws, int64_t pixel, int64_t, double) {
       return draws.Chance(std::pow(0.5, pixel / 90 % 9)) ? draws.Normal() : 0;
     }},
    {"silences", [](Draws& draws, int64_t pixel, int64_t,
                    double) { return pixel % 170 < 80 ? draws.Normal() : 0; }},
    {"fading",
     [](Draws& draws, int64_t pixel, int64_t, double) {
       return draws.Normal() * std::pow(0.3, pixel / 3 % 40);
     }},
    {"tiny beside zeros",
     [](Draws& draws, int64_t, int64_t, double odd) {
       return odd > 1 ? 1e-22 * draws.Normal() : 0;
     }},
    {"extremes",
     [](Draws& draws, int64_t pixel, int64_t channel, double odd) {
       constexpr double kExtremes[] = {3e36, 1e20, INFINITY, NAN};
       return odd > 100 && channel == 4 ? kExtremes[pixel % 4] : draws.Normal();
     }},
};

class Convolution {
 public:
  Convolution(const Layer& layer, const Filters& filters)
      : window_(layer.window), shape_(layer.shape()) {
    for (int64_t i = 0; i < kFilterCount * shape_.channels * shape_.taps; ++i)
      weights_.push_back(
          filters.weight(draws_, i / shape_.taps / shape_.channels,
                         i / shape_.taps % shape_.channels, i % shape_.taps));
  }

  void Draw(const Inputs& inputs, double odd_share) {
    input_.clear();
    for (int64_t p = 0; p < window_.images * window_.input_pixels(); ++p) {
      const double odd = draws_.Chance(odd_share) ? draws_.Magnitude(4) : 1;
      for (int64_t c = 0; c < shape_.channels; ++c)
        input_.push_back(inputs.element(draws_, p, c, odd));
    }
  }

  // Nothing if the filters have no profile.
  std::optional<size_t> Run(int threads, std::vector<float>& output) const {
    ThreadPool pool(threads);
    const auto packed =
        *PackedFilters<float>::Pack(weights_.data(), shape_, pool);
    const auto profile =
        FilterProfile::Of(packed.data(), shape_, window_, pool);
    const GuardedConvPlan plan(window_, shape_, threads, profile);
    const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
    std::fill_n(scratch.get(), plan.scratch_bytes(), std::byte{0x7F});
    output.assign(window_.images * window_.output_pixels() * shape_.filters, 9);
    const size_t doubted = plan.Run(
        {input_.data(), packed.data(), output.data()}, scratch.get(), pool);
    return profile ? std::optional(doubted) : std::nullopt;
  }

  void ExpectWithinBound(const std::vector<float>& output) const {
    const auto [sums, masses] =
        ConvolvePlainly(window_, shape_, input_, weights_);
    for (size_t i = 0; i < output.size(); ++i) {
      const double actual = output[i], sum = sums[i];
      if (std::isnan(sum) ? std::isnan(actual) : actual == sum) continue;
      ASSERT_NEAR(actual, sum, 1e-5 * masses[i]) << "at " << i;
    }
  }

 private:
  Window window_;
  FilterShape shape_;
  Draws draws_;
  std::vector<float> weights_;
  std::vector<float> input_;
};

using WinogradGuardTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, WinogradGuardTest, EveryCpu(), CpuName);

TEST_P(WinogradGuardTest, AnErrorFollowsOnlyItsOwnWindow) {
  std::vector<float> output;
  for (const Layer& layer : Layers()) {
    for (const Filters& filters : kFilters) {
      Convolution convolution(layer, filters);
      for (const Inputs& inputs : kInputs) {
        SCOPED_TRACE(testing::Message() << layer.name << ", " << filters.name
                                        << ", " << inputs.name);
        convolution.Draw(inputs, 0.03);
        EXPECT_TRUE(convolution.Run(1, output) || !filters.suit_winograd);
        convolution.ExpectWithinBound(output);
      }
    }
  }
}

// Beside a spike, all of a window's sum comes from its outer layers, and all of
// its error from the middle one.
TEST_P(WinogradGuardTest, CountsOnLittleFromALayerThatIsWeakInOneFilter) {
  constexpr int64_t kSide = 16;
  const WindowAxis side = Axis(kSide, 3, 1, 1, 1);
  const Layer layer = {"3x3x3", {1, {side, side, side}}, 32};
  constexpr Filters kWeakOuterLayers = {
      "weak outer layers",
      [](Draws& draws, int64_t filter, int64_t, int64_t tap) {
        return draws.Normal() / (filter % 8 == 0 && tap / 9 != 1 ? 16 : 1);
      }};
  constexpr Inputs kSpikes = {
      "spikes in every other plane",
      [](Draws& draws, int64_t pixel, int64_t, double odd) {
        const bool is_plain = pixel / (kSide * kSide) % 2 == 0;
        return draws.Normal() * (is_plain ? 1 : 5 * std::log(odd));
      }};
  Convolution convolution(layer, kWeakOuterLayers);
  convolution.Draw(kSpikes, 0.05);
  std::vector<float> output;
  EXPECT_TRUE(convolution.Run(1, output));
  convolution.ExpectWithinBound(output);
}

TEST_P(WinogradGuardTest, SeesTermsPileUpInALayerThatOneFilterLacks) {
  const Layer layer = {
      "5x5", {1, {Axis(16, 5, 1, 2, 2), Axis(64, 5, 1, 2, 2)}}, 128};
  constexpr Filters kPositive = {
      "positive", [](Draws& draws, int64_t filter, int64_t, int64_t tap) {
        return filter == 0 && tap / 5 == 2 ? 0 : draws.Uniform();
      }};
  const Inputs& fill_value = kInputs[1];
  Convolution convolution(layer, kPositive);
  convolution.Draw(fill_value, 0.02);
  std::vector<float> output;
  EXPECT_TRUE(convolution.Run(1, output));
  convolution.ExpectWithinBound(output);
}

TEST_P(WinogradGuardTest, DoubtsNothingOfOrdinaryInputs) {
  std::vector<float> output;
  for (const Layer& layer : Layers()) {
    ASSERT_TRUE(WinogradPlan::For(layer.window, layer.channels, kFilterCount))
        << layer.name;
    Convolution convolution(layer, kFilters[0]);
    for (const Inputs& inputs : {kInputs[0], kInputs[2]}) {
      convolution.Draw(inputs, 0);
      EXPECT_EQ(convolution.Run(1, output), 0) << layer.name;
    }
  }
}

TEST_P(WinogradGuardTest, DoubtsTheSameOnAnyNumberOfThreads) {
  std::vector<float> alone, together;
  for (const Layer& layer : Layers()) {
    Convolution convolution(layer, kFilters[0]);
    convolution.Draw(kInputs[0], 0.03);
    const std::optional<size_t> doubted = convolution.Run(1, alone);
    EXPECT_GT(doubted, 0) << layer.name;
    for (const int threads : {2, 5}) {
      EXPECT_EQ(convolution.Run(threads, together), doubted) << layer.name;
      EXPECT_TRUE(together == alone) << layer.name;
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

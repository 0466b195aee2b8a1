#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/every_cpu.h"
#include "ops/shared/wrapping.h"
#include "runtime/base/shape.h"
#include "runtime/base/text.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

using ElementwiseTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, ElementwiseTest, EveryCpu(), CpuName);

struct Shapes {
  Shape output, a, b;
};

std::vector<Shapes> BroadcastCases() {
  return {
      {{}, {}, {}},
      {{2, 0, 3}, {2, 0, 1}, {3}},
      {{37}, {37}, {37}},
      {{37}, {}, {37}},
      {{5, 37}, {5, 37}, {1, 1}},
      {{5, 37}, {5, 1}, {}},
      {{19, 23}, {19, 1}, {23}},
      {{12001, 3}, {12001, 3}, {3}},
      {{7001, 5}, {7001, 1}, {7001, 5}},
      {{2, 301, 67}, {2, 301, 67}, {2, 1, 67}},
      {{3, 11003}, {3, 11003}, {3, 1}},
      {{3, 4, 5, 2, 3, 4, 5, 7},
       {3, 1, 5, 1, 3, 1, 5, 1},
       {4, 1, 2, 1, 4, 1, 7}},
  };
}

template <typename T>
std::vector<T> Expanded(const std::vector<T>& values, const Shape& from,
                        const Shape& to) {
  const Shape strides = BroadcastStrides(from, to.size());
  std::vector<T> expanded(Product(to));
  for (size_t i = 0; i < expanded.size(); ++i) {
    expanded[i] = values[StridedOffset(to, strides, i)];
  }
  return expanded;
}

TEST_P(ElementwiseTest, ArithmeticMatchesPlainLoop) {
  const struct {
    decltype(&Add) function;
    float (*plain)(float, float);
  } kOperations[] = {
      {Add, [](float a, float b) { return a + b; }},
      {Subtract, [](float a, float b) { return a - b; }},
      {Multiply, [](float a, float b) { return a * b; }},
      {Divide, [](float a, float b) { return a / b; }},
      {Maximum, [](float a, float b) { return std::max(a, b); }},
      {Minimum, [](float a, float b) { return std::min(a, b); }},
      {PRelu, [](float a, float b) { return a < 0 ? a * b : a; }},
  };
  for (const Shapes& shapes : BroadcastCases()) {
    SCOPED_TRACE(StrCat(shapes.a, " with ", shapes.b));
    const auto a = RandomArray(Product(shapes.a));
    const auto b = RandomArray(Product(shapes.b), 1, 3, 2);
    const auto all_a = Expanded(a, shapes.a, shapes.output);
    const auto all_b = Expanded(b, shapes.b, shapes.output);
    const Broadcast plan(shapes.output, {shapes.a, shapes.b});
    for (const auto& [function, plain] : kOperations) {
      std::vector<float> expected(all_a.size());
      std::ranges::transform(all_a, all_b, expected.begin(), plain);
      for (const int threads : {1, 3}) {
        ThreadPool pool(threads);
        std::vector<float> output = all_a;
        const bool in_place = shapes.a == shapes.output && threads > 1;
        function(plan, in_place ? output.data() : a.data(), b.data(),
                 output.data(), pool);
        EXPECT_EQ(output, expected);
      }
    }
  }
}

TEST_P(ElementwiseTest, MultiplyAddBroadcastsThreeInputs) {
  ThreadPool pool(2);
  for (const auto& [shape, scale_shape, shift_shape] : BroadcastCases()) {
    const auto x = RandomArray(Product(shape));
    const auto scale = RandomArray(Product(scale_shape), -2, 2, 2);
    const auto shift = RandomArray(Product(shift_shape), -2, 2, 3);
    std::vector<float> output(x.size());
    MultiplyAdd(Broadcast(shape, {shape, scale_shape, shift_shape}), x.data(),
                scale.data(), shift.data(), output.data(), pool);
    const auto scales = Expanded(scale, scale_shape, shape);
    const auto shifts = Expanded(shift, shift_shape, shape);
    for (size_t i = 0; i < x.size(); ++i) {
      ASSERT_NEAR(output[i], double{x[i]} * scales[i] + shifts[i], 1e-6);
    }
  }
}

TEST_P(ElementwiseTest, SelectBroadcastsTheConditionToo) {
  ThreadPool pool(2);
  for (const auto& [shape, condition_shape, b_shape] : BroadcastCases()) {
    const auto condition = RandomArray<uint8_t>(Product(condition_shape), 0, 2);
    const auto a = RandomArray(Product(shape), -2, 2, 2);
    const auto b = RandomArray(Product(b_shape), -2, 2, 3);
    std::vector<float> output = a;
    Select(Broadcast(shape, {condition_shape, shape, b_shape}),
           reinterpret_cast<const bool*>(condition.data()), output.data(),
           b.data(), output.data(), pool);
    const auto conditions = Expanded(condition, condition_shape, shape);
    const auto all_b = Expanded(b, b_shape, shape);
    for (size_t i = 0; i < a.size(); ++i) {
      ASSERT_EQ(output[i], conditions[i] != 0 ? a[i] : all_b[i]);
    }
  }
}

TEST(MapTest, MixesElementTypes) {
  ThreadPool pool(3);
  for (const Shapes& shapes : BroadcastCases()) {
    const auto a = RandomArray<int8_t>(Product(shapes.a), -100, 100);
    const auto b = RandomArray<int64_t>(Product(shapes.b), -1e9, 1e9, 2);
    const auto all_a = Expanded(a, shapes.a, shapes.output);
    const auto all_b = Expanded(b, shapes.b, shapes.output);
    std::vector<double> output(all_a.size());
    Map(Broadcast(shapes.output, {shapes.a, shapes.b}), a.data(), b.data(),
        output.data(), pool, [](int8_t x, int64_t y) { return x - y; });
    Map(output.data(), output.data(), output.size(), pool,
        [](double x) { return x / 2; });
    Map(Broadcast(shapes.output, {shapes.a, shapes.output, shapes.b}), a.data(),
        output.data(), b.data(), output.data(), pool,
        [](int8_t x, double y, int64_t z) { return x > 0 ? y : z; });
    for (size_t i = 0; i < output.size(); ++i) {
      ASSERT_EQ(output[i],
                all_a[i] > 0 ? (all_a[i] - all_b[i]) / 2.0 : all_b[i]);
    }
  }
}

// Undefined behaviour would not be a constant expression.
static_assert(WrappingAdd(INT32_MAX, 1) == INT32_MIN);
static_assert(WrappingSubtract<int64_t>(INT64_MIN, 1) == INT64_MAX);
static_assert(WrappingMultiply<uint16_t>(65535, 65535) == 1);
static_assert(WrappingDivide(INT32_MIN, -1) == INT32_MIN);
static_assert(WrappingDivide(-7, 2) == -3 && WrappingDivide(7, 0) == 0);

struct UnaryCase {
  const char* name;
  decltype(&Exp) function;
  double (*exact)(double);
  double ulps;
  double absolute = 0;
  // The bounds hold on [low, high].
  float low = -kInfinity;
  float high = kInfinity;
};

double ExactGelu(double x) { return x * std::erfc(-x / std::sqrt(2)) / 2; }

double ExactGeluTanh(double x) {
  const double u = std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x);
  return x / (1 + std::exp(-2 * u));
}

double ExactSoftplus(double x) {
  return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x)));
}

constexpr UnaryCase kUnaryCases[] = {
    {"Relu", Relu, [](double x) { return x < 0 ? 0 : x; }, 0},
    {"Clamp", [](auto& array) { Clamp(array, -1, 6); },
     [](double x) { return std::clamp(x, -1.0, 6.0); }, 0},
    {"LeakyRelu", [](auto& array) { LeakyRelu(array, 0.25f); },
     [](double x) { return x < 0 ? x / 4 : x; }, 0.5},
    {"HardSigmoid", [](auto& array) { HardSigmoid(array, 0.25f, 0.5f); },
     [](double x) { return std::clamp(x / 4 + 0.5, 0.0, 1.0); }, 0.5},
    {"Swish", [](auto& array) { Swish(array, 2); },
     [](double x) { return x / (1 + std::exp(-2 * x)); }, 5, 1e-36},
    {"Elu",
     [](auto& array) { Elu(array, {.depth = 2, .rate = 4, .slope = 8}); },
     [](double x) { return x < 0 ? 2 * std::expm1(4 * x) : 8 * x; }, 3},
    {"Elu with a negative rate", [](auto& array) { Elu(array, {.rate = -1}); },
     [](double x) { return std::expm1(-x); }, 3, 0, -kInfinity, 0},
    {"HardSwish", HardSwish,
     [](double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; }, 3},
    {"Softsign", Softsign, [](double x) { return x / (1 + std::abs(x)); }, 2},
    {"Softplus", Softplus, ExactSoftplus, 4, 2e-38},
    {"Mish", Mish, [](double x) { return x * std::tanh(ExactSoftplus(x)); }, 6,
     0, -87},
    {"Abs", Abs, [](double x) { return std::abs(x); }, 0},
    {"Negate", Negate, [](double x) { return -x; }, 0},
    {"Ceil", Ceil, [](double x) { return std::ceil(x); }, 0},
    {"Floor", Floor, [](double x) { return std::floor(x); }, 0},
    {"Round", Round, [](double x) { return std::nearbyint(x); }, 0},
    {"Reciprocal", Reciprocal, [](double x) { return 1 / x; }, 0.5},
    {"Log", Log, [](double x) { return std::log(x); }, 2},
    {"Sin", Sin, [](double x) { return std::sin(x); }, 2},
    {"Cos", Cos, [](double x) { return std::cos(x); }, 2},
    {"Asin", Asin, [](double x) { return std::asin(x); }, 4},
    {"Acos", Acos, [](double x) { return std::acos(x); }, 4},
    {"Atan", Atan, [](double x) { return std::atan(x); }, 4},
    {"Sqrt", Sqrt, [](double x) { return std::sqrt(x); }, 0.5},
    {"Exp", Exp, [](double x) { return std::exp(x); }, 2},
    {"Erf", Erf, [](double x) { return std::erf(x); }, 3},
    {"Tanh", Tanh, [](double x) { return std::tanh(x); }, 3},
    {"Sigmoid", Sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, 4,
     2e-38},
    {"Gelu", Gelu, ExactGelu, 6, 0, -1},
    {"Gelu's tail", Gelu, ExactGelu, 1e-4 * 0x1p23, 0, -6, -1},
    {"Gelu's far tail", Gelu, ExactGelu, 0, 6e-9, -kInfinity, -6},
    {"GeluTanh", GeluTanh, ExactGeluTanh, 6, 1e-8},
};

// Floats of every magnitude, a dense sample near 0, and the special values.
std::vector<float> UnaryInputs() {
  std::vector<float> inputs = RandomArray(40000, -7, 7);
  for (const float x : RandomArray(10000, -110, 110)) inputs.push_back(x);
  for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 400009) {
    inputs.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  // The zeros of the sine and the cosine, and the ties of rounding.
  for (int64_t n = 1; n < 1000000; n += 1 + n / 200) {
    inputs.push_back(n * M_PI_2);
    inputs.push_back(n + 0.5f);
  }
  inputs.insert(inputs.end(),
                {1, 0.49999997f, -0.0f, kInfinity, -kInfinity, NAN});
  return inputs;
}

double Ulp(float x) {
  return std::ldexp(1.0, std::max(std::ilogb(x), -126) - 23);
}

TEST_P(ElementwiseTest, UnaryFunctionsKeepTheirStatedAccuracy) {
  ThreadPool pool(2);
  const std::vector<float> inputs = UnaryInputs();
  std::vector<float> outputs(inputs.size());
  for (const UnaryCase& test : kUnaryCases) {
    SCOPED_TRACE(test.name);
    test.function({inputs.data(), outputs.data(), std::ssize(inputs), pool});
    double worst_ulps = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] < test.low || inputs[i] > test.high) continue;
      const double exact = test.exact(inputs[i]);
      const float rounded = static_cast<float>(exact);
      ASSERT_EQ(std::isnan(outputs[i]), std::isnan(exact)) << inputs[i];
      if (std::isinf(rounded) || exact == 0) {
        ASSERT_EQ(outputs[i], rounded) << inputs[i];
      } else if (!std::isnan(exact)) {
        const double error = std::abs(outputs[i] - exact) - test.absolute;
        worst_ulps = std::max(worst_ulps, error / Ulp(rounded));
      }
    }
    EXPECT_LE(worst_ulps, test.ulps);
  }
}

TEST_P(ElementwiseTest, UnaryResultsDoNotDependOnPosition) {
  ThreadPool pool(1);
  const std::vector<float> inputs = RandomArray(67, 0.1, 4);
  for (const UnaryCase& test : kUnaryCases) {
    std::vector<float> together(inputs.size());
    test.function({inputs.data(), together.data(), std::ssize(inputs), pool});
    std::vector<float> alone = inputs;
    for (float& value : alone) test.function({&value, &value, 1, pool});
    const auto bits = [](float x) { return std::bit_cast<uint32_t>(x); };
    EXPECT_TRUE(std::ranges::equal(alone, together, {}, bits, bits))
        << test.name;
  }
}

}  // namespace
}  // namespace tenon::cpu

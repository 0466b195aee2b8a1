#include <cstdint>
#include <vector>

#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/bandwidth_benchmark.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/elementwise/unary.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

void Unary(benchmark::State& state, decltype(&Exp) function) {
  constexpr int64_t kCount = 128 * 1536;
  const std::vector<float> input = RandomArray(kCount, -4, 4);
  std::vector<float> output(kCount);
  MeasureBandwidth(state, 2 * kCount * sizeof(float), [&](ThreadPool& pool) {
    function({input.data(), output.data(), kCount, pool});
  });
}
BENCHMARK_CAPTURE(Unary, relu, Relu);
BENCHMARK_CAPTURE(Unary, exp, Exp);
BENCHMARK_CAPTURE(Unary, log, Log);
BENCHMARK_CAPTURE(Unary, sin, Sin);
BENCHMARK_CAPTURE(Unary, mish, Mish);
BENCHMARK_CAPTURE(Unary, erf, Erf);
BENCHMARK_CAPTURE(Unary, tanh, Tanh);
BENCHMARK_CAPTURE(Unary, sigmoid, Sigmoid);
BENCHMARK_CAPTURE(Unary, gelu, Gelu);
BENCHMARK_CAPTURE(Unary, gelu_tanh, GeluTanh);

void Addition(benchmark::State& state, const Shape& shape, const Shape& other) {
  const std::vector<float> a = RandomArray(Product(shape));
  const std::vector<float> b = RandomArray(Product(other));
  std::vector<float> output(a.size());
  const Broadcast plan(shape, {shape, other});
  MeasureBandwidth(state, (2 * a.size() + b.size()) * sizeof(float),
                   [&](ThreadPool& pool) {
                     Add(plan, a.data(), b.data(), output.data(), pool);
                   });
}
BENCHMARK_CAPTURE(Addition, same_shape, {128, 384}, {128, 384});
BENCHMARK_CAPTURE(Addition, row, {128, 384}, {384});
BENCHMARK_CAPTURE(Addition, column, {128, 384}, {128, 1});
BENCHMARK_CAPTURE(Addition, channels_64, {56, 56, 64}, {64});
BENCHMARK_CAPTURE(Addition, channels_3, {224, 224, 3}, {3});
BENCHMARK_CAPTURE(Addition, short_column, {224, 224, 3}, {224, 224, 1});

}  // namespace
}  // namespace tenon::cpu

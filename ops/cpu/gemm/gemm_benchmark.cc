// The products of a small transformer, on one thread.

#include <optional>

#include "benchmark/benchmark.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

void Measure(benchmark::State& state, const GemmShape& shape,
             const GemmOperands<float>& operands) {
  ThreadPool pool(1);
  const GemmPlan<float> plan(shape, 1);
  const Buffer scratch = *Host().Allocate(plan.scratch_bytes());
  for (auto _ : state) plan.Run(operands, scratch.get(), pool);
  state.counters["FLOP"] = benchmark::Counter(
      2.0 * Product(shape.batch) * shape.rows * shape.columns * shape.depth,
      benchmark::Counter::kIsIterationInvariantRate);
}

void Linear(benchmark::State& state, Activation activation) {
  const int64_t rows = state.range(0);
  const int64_t columns = state.range(1);
  const int64_t depth = state.range(2);
  const Buffer a = RandomBuffer(rows * depth), c = RandomBuffer(rows * columns);
  const Buffer bias = RandomBuffer(columns);
  ThreadPool pool(1);
  const auto b = *PackedMatrix<float>::Pack(
      Floats(RandomBuffer(depth * columns)), depth, columns, {columns}, pool);
  Measure(state, {rows, columns, depth, {}, {depth}, std::nullopt, {columns}},
          {.a = Floats(a),
           .b = b.panels(),
           .c = Floats(c),
           .epilogue = {.bias = Floats(bias), .activation = activation}});
}
BENCHMARK_CAPTURE(Linear, Plain, Activation())
    ->ArgNames({"rows", "columns", "depth"})
    ->Args({128, 384, 384})
    ->Args({128, 1536, 384})
    ->Args({128, 384, 1536})
    ->Args({16, 1536, 384})
    ->Args({1024, 1024, 1024})
    ->Args({1, 1000, 2048});

constexpr Activation kGelu = {
    .kind = Activation::Kind::kGelu,
    .function = [](const Activation& /*activation*/, const FloatBlock& block) {
      Gelu(block);
    }};
BENCHMARK_CAPTURE(Linear, Gelu, kGelu)->Args({128, 1536, 384});

// Twelve heads, read in place from [tokens, heads * width].
constexpr int64_t kTokens = 128, kHeads = 12, kWidth = 32;

void Attention(benchmark::State& state, bool scores) {
  const Buffer x = RandomBuffer(kTokens * kHeads * kWidth);
  const Buffer y = RandomBuffer(kTokens * kHeads * kWidth);
  const Buffer square = RandomBuffer(kHeads * kTokens * kTokens);
  const MatrixLayout heads = {kHeads * kWidth, false, {kWidth}};
  const MatrixLayout keys = {kHeads * kWidth, true, {kWidth}};
  const MatrixLayout squares = {kTokens, false, {kTokens * kTokens}};
  if (scores) {
    Measure(state, {kTokens, kTokens, kWidth, {kHeads}, heads, keys, squares},
            {Floats(x), Floats(y), Floats(square)});
  } else {
    Measure(state, {kTokens, kWidth, kTokens, {kHeads}, squares, heads, heads},
            {Floats(square), Floats(x), Floats(y)});
  }
}
BENCHMARK_CAPTURE(Attention, Scores, true);
BENCHMARK_CAPTURE(Attention, Values, false);

}  // namespace
}  // namespace tenon::cpu

// Attention as language models and encoders run it, on one thread.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "benchmark/benchmark.h"
#include "ops/cpu/attention/attention.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

Buffer RandomFloats(int64_t count) {
  const std::vector<float> pattern = RandomArray(4099);
  Buffer buffer = *Host().Allocate(count * sizeof(float));
  auto* const floats = reinterpret_cast<float*>(buffer.get());
  for (int64_t i = 0; i < count; ++i) floats[i] = pattern[i % pattern.size()];
  return buffer;
}

enum class Masking : uint8_t { kNone, kCausal, kCausalBias };

// Runs go round `layers` caches. Those are [heads, keys, size] if the attention
// is causal, and otherwise [keys, heads * size], as an encoder's are.
void Measure(benchmark::State& state, int64_t queries, int64_t layers,
             Masking masking) {
  const int64_t keys = state.range(0), heads = state.range(1),
                kv_heads = state.range(2), size = state.range(3);
  const auto q = HeadLayout::Of({1, queries, heads * size}, heads);
  const auto k = masking == Masking::kNone
                     ? HeadLayout::Of({1, keys, kv_heads * size}, kv_heads)
                     : HeadLayout::Of({1, kv_heads, keys, size});
  const Buffer x = RandomFloats(q.per_sample), y = RandomFloats(q.per_sample);
  const Buffer caches = RandomFloats(2 * layers * k.per_sample);
  AttentionOperands<float> operands = {.q = reinterpret_cast<float*>(x.get()),
                                       .y = reinterpret_cast<float*>(y.get()),
                                       .scale = 0.125};
  std::vector<float> bias;
  if (masking == Masking::kCausal)
    operands.mask.window = {.offset = keys - queries, .right = 0};
  if (masking == Masking::kCausalBias) {
    bias.resize(queries * keys, std::numeric_limits<float>::lowest());
    for (int64_t i = 0; i < queries; ++i)
      std::fill_n(&bias[i * keys], i + 1, 0);
    operands.mask = {.bias = bias.data(),
                     .strides = {.per_token = keys},
                     .row_length = keys};
  }

  ThreadPool pool(1);
  ScratchLayout layout;
  const auto plan = *AttentionPlan<float>::Create({q, k, k, q}, 1, layout);
  const Buffer scratch = *Host().Allocate(layout.bytes());
  int64_t layer = 0;
  for (auto _ : state) {
    const float* const cache = reinterpret_cast<float*>(caches.get()) +
                               layer++ % layers * 2 * k.per_sample;
    operands.k = cache;
    operands.v = cache + k.per_sample;
    plan.Run(operands, scratch.get(), pool);
  }
  const double seen =
      masking == Masking::kNone ? keys : keys - (queries - 1) / 2.0;
  state.counters["FLOP"] = benchmark::Counter(
      4 * seen * q.per_sample, benchmark::Counter::kIsIterationInvariantRate);
  state.SetBytesProcessed(state.iterations() * 2 * k.per_sample *
                          sizeof(float));
}

// The layers' caches together are larger than the CPU's.
void Token(benchmark::State& state) {
  constexpr int64_t kFloats = 32 << 20;
  const int64_t floats = 2 * state.range(0) * state.range(2) * state.range(3);
  Measure(state, 1, kFloats / floats, Masking::kCausal);
}
BENCHMARK(Token)
    ->ArgNames({"keys", "heads", "kv_heads", "size"})
    ->Args({512, 9, 3, 64})
    ->Args({2048, 9, 3, 64})
    ->Args({2048, 8, 8, 80})
    ->Args({2048, 12, 4, 96})
    ->Args({2048, 14, 2, 64})
    ->Args({2048, 16, 2, 128})
    ->Args({2048, 32, 2, 128})
    ->Args({2048, 4, 1, 256});

void Prompt(benchmark::State& state, Masking masking) {
  Measure(state, state.range(0), 1, masking);
}
BENCHMARK_CAPTURE(Prompt, Causal, Masking::kCausal)
    ->Args({512, 9, 3, 64})
    ->Args({2048, 9, 3, 64})
    ->Args({512, 8, 8, 80})
    ->Args({512, 16, 2, 128})
    ->Args({512, 4, 1, 256});
BENCHMARK_CAPTURE(Prompt, CausalBias, Masking::kCausalBias)
    ->Args({512, 9, 3, 64})
    ->Args({512, 12, 12, 64});

// MiniLM, BERT, ViT and Whisper.
BENCHMARK_CAPTURE(Prompt, Encoder, Masking::kNone)
    ->Args({12, 12, 12, 32})
    ->Args({128, 12, 12, 32})
    ->Args({128, 12, 12, 64})
    ->Args({384, 16, 16, 64})
    ->Args({197, 12, 12, 64})
    ->Args({1500, 8, 8, 64});

}  // namespace
}  // namespace tenon::cpu

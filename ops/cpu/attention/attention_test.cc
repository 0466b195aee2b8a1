#include "ops/cpu/attention/attention.h"

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/every_cpu.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

using AttentionTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, AttentionTest, EveryCpu(), CpuName);

constexpr int64_t kBatch = 2;

struct Problem {
  int64_t heads, kv_heads, queries, keys, size, value_size;
  KeyWindow window = {};
  bool has_bias = false;
  double softcap = 0;
};

// Single rows, packed blocks, several blocks, and several bands of keys.
const Problem kProblems[] = {
    {1, 1, 1, 1, 1, 1},
    {4, 2, 1, 77, 16, 16},
    {3, 3, 2, 1100, 5, 70, {}, true},
    {6, 2, 19, 19, 33, 7, {.right = 0}},
    {1, 1, 101, 600, 8, 65, {.offset = 499, .left = 530, .right = 0}, true},
    {2, 1, 70, 150, 64, 64, {.offset = 80, .left = 9, .right = 2}, false, 1.5},
    {2, 2, 12, 5, 4, 4, {.offset = -7, .right = 0}},
};

template <typename T>
std::vector<double> PlainRow(const Problem& problem,
                             const AttentionShape& shape,
                             const AttentionOperands<T>& in, int64_t sample,
                             int64_t head, int64_t query) {
  const int64_t kv_head = head / (problem.heads / problem.kv_heads);
  const T* const q = in.q + shape.q.Offset(sample, head, query);
  std::vector<double> y(problem.value_size);
  double sum = 0;
  for (int64_t key = 0; key < problem.keys; ++key) {
    const int64_t ahead = key - query - problem.window.offset;
    if (ahead > problem.window.right || -ahead > problem.window.left) continue;
    const T* const k = in.k + shape.k.Offset(sample, kv_head, key);
    const T* const v = in.v + shape.v.Offset(sample, kv_head, key);
    double score = 0;
    for (int64_t i = 0; i < problem.size; ++i)
      score += double{in.scale} * q[i] * k[i];
    if (problem.softcap != 0)
      score = problem.softcap * std::tanh(score / problem.softcap);
    if (problem.has_bias) score += in.mask.bias[query * problem.keys + key];
    sum += std::exp(score);
    for (int64_t i = 0; i < problem.value_size; ++i)
      y[i] += std::exp(score) * v[i];
  }
  for (double& each : y) each = sum == 0 ? 0 : each / sum;
  return y;
}

template <typename T>
std::vector<T> Attend(const AttentionShape& shape,
                      AttentionOperands<T> operands, int threads) {
  ThreadPool pool(threads);
  ScratchLayout layout;
  const auto plan = *AttentionPlan<T>::Create(shape, threads, layout);
  const Buffer scratch = *Host().Allocate(layout.bytes());
  std::vector<T> y(kBatch * shape.y.per_sample,
                   std::numeric_limits<T>::quiet_NaN());
  operands.y = y.data();
  plan.Run(operands, scratch.get(), pool);
  return y;
}

template <typename T>
void Check(const Problem& p, double tolerance) {
  // Heads are side by side in q and y, and one after another in k and v.
  const AttentionShape shape = {
      HeadLayout::Of({kBatch, p.queries, p.heads * p.size}, p.heads),
      HeadLayout::Of({kBatch, p.kv_heads, p.keys, p.size}),
      HeadLayout::Of({kBatch, p.kv_heads, p.keys, p.value_size}),
      HeadLayout::Of({kBatch, p.queries, p.heads * p.value_size}, p.heads)};
  const auto q = RandomArray<T>(kBatch * shape.q.per_sample, -2, 2, 1);
  const auto k = RandomArray<T>(kBatch * shape.k.per_sample, -2, 2, 2);
  const auto v = RandomArray<T>(kBatch * shape.v.per_sample, -2, 2, 3);
  const auto bias = RandomArray<T>(p.queries * p.keys, -2, 2, 4);
  const AttentionOperands<T> operands = {
      .q = q.data(),
      .k = k.data(),
      .v = v.data(),
      .scale = 0.25,
      .softcap = static_cast<T>(p.softcap),
      .mask = {.bias = p.has_bias ? bias.data() : nullptr,
               .strides = {.per_token = p.keys},
               .row_length = p.keys,
               .window = p.window},
      .zero_rows = ZeroRows::kFullyMasked};
  const std::vector<T> y = Attend(shape, operands, 1);
  EXPECT_EQ(Attend(shape, operands, 3), y);
  for (int64_t row = 0; row < kBatch * p.queries * p.heads; ++row) {
    const std::vector<double> expected =
        PlainRow(p, shape, operands, row / p.heads / p.queries, row % p.heads,
                 row / p.heads % p.queries);
    for (int64_t i = 0; i < p.value_size; ++i)
      ASSERT_NEAR(y[row * p.value_size + i], expected[i], tolerance) << row;
  }
}

TEST_P(AttentionTest, MatchesPlainLoop) {
  for (const Problem& problem : kProblems) {
    SCOPED_TRACE(&problem - kProblems);
    Check<float>(problem, 1e-5);
    Check<double>(problem, 1e-12);
  }
}

TEST(RotationTest, TurnsPairsAndCopiesTheRest) {
  // A quarter turn, and a half turn.
  const float cosines[] = {0, -1}, sines[] = {1, 0}, x[] = {1, 2, 3, 4, 5};
  std::vector<float> y(5);
  Rotation<float>{cosines, sines, 2, /*interleaved=*/true}.Apply(x, 5,
                                                                 y.data());
  EXPECT_EQ(y, (std::vector<float>{-2, 1, -3, -4, 5}));
  Rotation<float>{cosines, sines, 2, /*interleaved=*/false}.Apply(x, 5,
                                                                  y.data());
  EXPECT_EQ(y, (std::vector<float>{-3, -2, 1, -4, 5}));
}

}  // namespace
}  // namespace tenon::cpu

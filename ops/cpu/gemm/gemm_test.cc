#include "ops/cpu/gemm/gemm.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/every_cpu.h"
#include "ops/cpu/gemm/test_values.h"

namespace tenon::cpu {
namespace {

enum class Residual { kNone, kSeparate, kInPlace };

struct Case {
  int64_t rows, columns, depth;
  // Two axes. A repeats along the first and an unpacked B along the second.
  Shape batch = {1, 1};
  bool transpose_a = false;
  bool transpose_b = false;
  int alpha = 1;
  bool bias = false;
  Residual residual = Residual::kNone;
  Activation activation;
};

// Matrices with gaps between their rows, and none after the last.
template <typename T>
struct Matrices {
  Matrices(int64_t rows, int64_t columns, bool transposed, const Shape& batch,
           int seed) {
    if (transposed) std::swap(rows, columns);
    constexpr int64_t kGap = 3;
    const int64_t stride = columns + kGap;
    layout = {stride,
              transposed,
              {batch[0] == 1 ? 0 : batch[1] * rows * stride,
               batch[1] == 1 ? 0 : rows * stride}};
    const int64_t lines = Product(batch) * rows;
    values =
        RandomValues<T>(lines * columns == 0 ? 0 : lines * stride - kGap, seed);
  }

  T& at(int64_t outer, int64_t inner, int64_t row, int64_t column) {
    if (layout.transposed) std::swap(row, column);
    return values[outer * layout.batch_strides[0] +
                  inner * layout.batch_strides[1] + row * layout.stride +
                  column];
  }

  MatrixLayout layout;
  std::vector<T> values;
};

template <typename T>
class Checker {
 public:
  Checker(const Case& test, bool packed)
      : test_(test),
        packed_(packed),
        a_(test.rows, test.depth, test.transpose_a, {1, test.batch[1]}, 1),
        b_(test.depth, test.columns, test.transpose_b,
           {packed ? 1 : test.batch[0], 1}, 2),
        c_(test.rows, test.columns, false, test.batch, 3),
        bias_(RandomValues<T>(test.columns, 4)) {}

  void Check() {
    SCOPED_TRACE(testing::Message() << test_.rows << "x" << test_.columns << "x"
                                    << test_.depth << " packed " << packed_);
    const std::vector<T> expected = PlainLoop();
    const std::vector<T> actual = Run(1);
    for (size_t i = 0; i < actual.size(); ++i) {
      if constexpr (std::is_integral_v<T>) {
        ASSERT_EQ(actual[i], expected[i]) << "at " << i;
      } else {
        ASSERT_NEAR(actual[i], expected[i],
                    (test_.depth + 8) * std::numeric_limits<T>::epsilon())
            << "at " << i;
      }
    }
    for (const int threads : {2, 5}) EXPECT_TRUE(Run(threads) == actual);
  }

 private:
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;

  std::vector<T> PlainLoop() {
    Matrices<T> c = c_;
    for (int64_t matrix = 0; matrix < Product(test_.batch); ++matrix) {
      const int64_t p = matrix / test_.batch[1], q = matrix % test_.batch[1];
      for (int64_t i = 0; i < test_.rows; ++i) {
        for (int64_t j = 0; j < test_.columns; ++j) {
          Wide sum = 0;
          for (int64_t k = 0; k < test_.depth; ++k) {
            sum += Wide(a_.at(p, q, i, k)) * Wide(b_.at(p, q, k, j));
          }
          sum *= test_.alpha;
          if (test_.bias) sum += bias_[j];
          if (test_.residual != Residual::kNone) sum += c_.at(p, q, i, j);
          if (!std::is_integral_v<T>) sum = Activated(test_.activation, sum);
          c.at(p, q, i, j) = static_cast<T>(sum);
        }
      }
    }
    return c.values;
  }

  std::vector<T> Run(int threads) {
    GemmShape shape = {test_.rows, test_.columns, test_.depth, test_.batch,
                       a_.layout,  b_.layout,     c_.layout};
    if (packed_) shape.b.reset();
    ThreadPool pool(threads);
    const auto packed = *PackedMatrix<T>::Pack(b_.values.data(), test_.depth,
                                               test_.columns, b_.layout, pool);
    std::vector<T> c = c_.values;
    const T* const residuals[] = {nullptr, c_.values.data(), c.data()};
    const GemmPlan<T> plan(shape, threads);
    plan.Run({.a = a_.values.data(),
              .b = packed_ ? packed.panels() : b_.values.data(),
              .c = c.data(),
              .alpha = static_cast<T>(test_.alpha),
              .epilogue = {test_.bias ? bias_.data() : nullptr,
                           residuals[static_cast<int>(test_.residual)],
                           c_.layout.stride, test_.activation}},
             Host().Allocate(plan.scratch_bytes())->get(), pool);
    return c;
  }

  const Case& test_;
  const bool packed_;
  Matrices<T> a_, b_, c_;
  std::vector<T> bias_;
};

template <typename T>
void Check(const Case& test) {
  for (const bool packed : {true, false}) Checker<T>(test, packed).Check();
}

using GemmTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, GemmTest, EveryCpu(), CpuName);

TEST_P(GemmTest, EveryTileShape) {
  for (int64_t rows = 1; rows <= 7; ++rows) {
    for (const int64_t columns :
         {1, 4, 7, 8, 16, 21, 32, 40, 48, 63, 64, 145}) {
      Check<float>({.rows = rows,
                    .columns = columns,
                    .depth = 7,
                    .alpha = -2,
                    .bias = true,
                    .residual = Residual::kSeparate,
                    .activation = Activation::Clamp(-2, 3)});
    }
  }
}

TEST_P(GemmTest, MatchesPlainLoop) {
  const Case cases[] = {
      {0, 5, 3},
      {5, 0, 3},
      {5, 3, 4, {2, 0}},
      {5, 19, 0},
      {.rows = 9,
       .columns = 70,
       .depth = 0,
       .batch = {2, 2},
       .transpose_a = true,
       .bias = true,
       .residual = Residual::kSeparate},
      {1, 1, 1},
      {.rows = 1, .columns = 531, .depth = 1100, .bias = true},
      {.rows = 13,
       .columns = 147,
       .depth = 1031,
       .bias = true,
       .residual = Residual::kInPlace,
       .activation = Activation::Clamp(0, 6)},
      {.rows = 8,
       .columns = 75,
       .depth = 600,
       .transpose_b = true,
       .alpha = 2,
       .bias = true,
       .activation = Ripple()},
      {.rows = 503, .columns = 35, .depth = 67, .transpose_a = true},
      {.rows = 17,
       .columns = 33,
       .depth = 32,
       .batch = {5, 12},
       .transpose_b = true,
       .residual = Residual::kSeparate},
      {.rows = 31,
       .columns = 130,
       .depth = 65,
       .batch = {2, 2},
       .transpose_a = true,
       .transpose_b = true},
  };
  for (const Case& test : cases) Check<float>(test);
}

TEST_P(GemmTest, ClampKeepsNan) {
  ThreadPool pool(1);
  for (const int64_t columns : {3, 16}) {
    const float a = std::nanf("");
    std::vector<float> b(columns, 1), c(columns);
    const GemmPlan<float> plan(
        {1, columns, 1, {}, {1}, MatrixLayout{columns}, {columns}}, 1);
    plan.Run({.a = &a,
              .b = b.data(),
              .c = c.data(),
              .epilogue = {.activation = Activation::Clamp(0, 6)}},
             Host().Allocate(plan.scratch_bytes())->get(), pool);
    for (const float value : c) EXPECT_TRUE(std::isnan(value));
  }
}

TEST(PlainGemmTest, MatchesPlainLoop) {
  Case cases[] = {
      {.rows = 3, .columns = 5, .depth = 0, .bias = true},
      {.rows = 41,
       .columns = 133,
       .depth = 101,
       .alpha = -3,
       .bias = true,
       .residual = Residual::kInPlace},
      {.rows = 5,
       .columns = 17,
       .depth = 9,
       .batch = {2, 3},
       .transpose_a = true,
       .transpose_b = true},
  };
  for (Case& test : cases) {
    Check<int32_t>(test);
    Check<int64_t>(test);
    Check<uint32_t>(test);
    Check<uint64_t>(test);
    for (const Activation activation :
         {Activation(), Activation::Clamp(0, 1)}) {
      test.activation = activation;
      Check<double>(test);
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

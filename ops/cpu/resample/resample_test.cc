#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/resample/resize.h"
#include "ops/cpu/resample/sampler.h"

namespace tenon::cpu {
namespace {

using enum Filter::Kind;

// Keys's cubic with a slope of -3/4, or the triangle.
double PlainWeight(Filter::Kind kind, double distance) {
  const double x = std::abs(distance);
  if (kind == kLinear) return std::max(1 - x, 0.0);
  if (x <= 1) return 1.25 * x * x * x - 2.25 * x * x + 1;
  return x < 2 ? -0.75 * x * x * x + 3.75 * x * x - 6 * x + 3 : 0;
}

// What lies at `index` of a line of `extent` pixels, or -1 for a zero.
int64_t PlainPixel(int64_t index, int64_t extent, Border border) {
  const int64_t repeats = border == Border::kMirrorAtEdges ? 1 : 0;
  while (index < 0 || index >= extent) {
    if (border == Border::kZeros) return -1;
    if (border == Border::kRepeat || extent == 1)
      return std::clamp<int64_t>(index, 0, extent - 1);
    index = index < 0 ? -index - repeats : 2 * (extent - 1) - index + repeats;
  }
  return index;
}

// The weight of each pixel of a line in the value at `position`.
std::vector<double> PlainWeights(double position, int64_t extent,
                                 Filter::Kind kind, Border border) {
  std::vector<double> weights(extent);
  const int64_t nearest = std::llrint(position);
  for (int64_t index = nearest - 3; index <= nearest + 3; ++index) {
    const int64_t pixel = PlainPixel(index, extent, border);
    if (pixel < 0) continue;
    weights[pixel] += kind == kNearest ? index == nearest
                                       : PlainWeight(kind, position - index);
  }
  return weights;
}

TEST(SamplerTest, MatchesPlainLoop) {
  const std::vector<double> positions = RandomArray<double>(400, -12, 12);
  const int64_t extents[] = {5, 3};
  for (const Filter::Kind kind : {kNearest, kLinear, kCubic}) {
    for (const Border border :
         {Border::kZeros, Border::kRepeat, Border::kMirrorAtCenters,
          Border::kMirrorAtEdges}) {
      const Sampler sampler(extents, {kind}, border);
      std::vector<WeightedPixel> storage(sampler.most_pixels());
      for (size_t i = 0; i < positions.size(); i += 2) {
        double found[15] = {};
        for (const auto [pixel, weight] :
             sampler.Find(&positions[i], storage.data()))
          found[pixel] += weight;
        const auto rows = PlainWeights(positions[i], 5, kind, border);
        const auto columns = PlainWeights(positions[i + 1], 3, kind, border);
        for (int pixel = 0; pixel < 15; ++pixel)
          ASSERT_NEAR(found[pixel], rows[pixel / 3] * columns[pixel % 3], 1e-12)
              << i;
      }
    }
  }
}

struct Sizes {
  Shape input;
  Shape output;
};

double Position(const Sizes& sizes, size_t axis, int64_t pixel,
                Filter::Kind kind) {
  const double ratio =
      static_cast<double>(sizes.input[axis]) / sizes.output[axis];
  return kind == kNearest ? std::floor(pixel * ratio)
                          : (pixel + 0.5) * ratio - 0.5;
}

// One axis after another, as a dense matrix.
std::vector<double> PlainResize(const Sizes& sizes, Filter::Kind kind,
                                std::vector<double> values) {
  Shape shape = sizes.input;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const auto [outer, extent, inner] = SplitAt(shape, axis);
    shape[axis] = sizes.output[axis];
    std::vector<double> next(Product(shape));
    for (int64_t line = 0; line < outer * shape[axis]; ++line) {
      const auto weights =
          PlainWeights(Position(sizes, axis, line % shape[axis], kind), extent,
                       kind, Border::kRepeat);
      const double* const block = &values[line / shape[axis] * extent * inner];
      for (int64_t i = 0; i < extent * inner; ++i)
        next[line * inner + i % inner] += weights[i / inner] * block[i];
    }
    values = next;
  }
  return values;
}

std::vector<float> Resize(const Sizes& sizes, Filter::Kind kind,
                          const std::vector<float>& input, int threads) {
  std::vector<ResizedAxis> axes;
  for (size_t axis = 0; axis < sizes.input.size(); ++axis) {
    if (sizes.input[axis] == sizes.output[axis]) continue;
    const auto position = [&](int64_t pixel) {
      return Position(sizes, axis, pixel, kind);
    };
    axes.push_back(
        {axis, *ResizeTable::Make(sizes.input[axis], sizes.output[axis],
                                  {{kind}}, position)});
  }
  const Resizing resizing(sizes.input, axes);
  ThreadPool pool(threads);
  std::vector<float> output(Product(sizes.output));
  if (kind == kNearest) {
    resizing.Pick(reinterpret_cast<const std::byte*>(input.data()),
                  reinterpret_cast<std::byte*>(output.data()), sizeof(float),
                  pool);
  } else {
    std::vector<float> scratch(resizing.scratch_elements());
    resizing.Blend(input.data(), output.data(), scratch.data(), pool);
  }
  return output;
}

TEST(ResizingTest, MatchesPlainLoop) {
  const Sizes cases[] = {{{1}, {4}},
                         {{7}, {3}},
                         {{2, 3, 9, 5}, {2, 3, 4, 17}},
                         {{2, 40, 30, 19}, {2, 80, 45, 19}},
                         {{3, 4, 5, 6}, {5, 3, 9, 2}}};
  for (const Sizes& sizes : cases) {
    const std::vector<float> input = RandomArray(Product(sizes.input));
    for (const Filter::Kind kind : {kNearest, kLinear, kCubic}) {
      const auto expected =
          PlainResize(sizes, kind, {input.begin(), input.end()});
      const std::vector<float> output = Resize(sizes, kind, input, 1);
      EXPECT_EQ(Resize(sizes, kind, input, 3), output);
      for (size_t i = 0; i < output.size(); ++i)
        ASSERT_NEAR(output[i], expected[i], 1e-5) << &sizes - cases;
    }
  }
}

}  // namespace
}  // namespace tenon::cpu

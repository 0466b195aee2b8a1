#include "ops/shared/resize_table.h"

#include <algorithm>
#include <cmath>

namespace tenon {
namespace {

struct PixelRun {
  int64_t first;
  int64_t count;
};

// Writes the weights of the pixels around `center`, of which there is one at
// least.
PixelRun WeighAround(double center, int64_t input, const ResizeFilter& filter,
                     double* weights) {
  const double reach = filter.filter.radius() * filter.stretch;
  const auto low = static_cast<int64_t>(std::floor(center - reach)) + 1;
  const auto high = static_cast<int64_t>(std::ceil(center + reach)) - 1;
  const auto inside = [&](int64_t index) {
    return std::clamp<int64_t>(index, 0, input - 1);
  };
  const int64_t first = inside(low);
  int64_t count = inside(high) - first + 1;
  std::fill_n(weights, count, 0.0);
  double total = 0;
  for (int64_t index = low; index <= high; ++index) {
    if (filter.drops_outside && index != inside(index)) continue;
    const double weight =
        filter.filter.Weight((index - center) / filter.stretch);
    weights[inside(index) - first] += weight;
    total += weight;
  }

  while (count > 1 && weights[count - 1] == 0) --count;
  int64_t skipped = 0;
  while (skipped + 1 < count && weights[skipped] == 0) ++skipped;
  count -= skipped;
  for (int64_t i = 0; i < count; ++i) {
    weights[i] = weights[skipped + i] / (total != 0 ? total : 1);
  }
  return {first + skipped, count};
}

}  // namespace

Result<ResizeTable> ResizeTable::Make(int64_t input, int64_t output,
                                      const ResizeFilter& filter,
                                      FunctionRef<double(int64_t)> position) {
  ResizeTable table;
  table.input_ = input;
  table.output_ = output;
  TENON_ASSIGN(table.firsts_, Tensor::Allocate(ElementType::kInt64, {output}));
  if (filter.filter.kind != Filter::Kind::kNearest) {
    TENON_TRY(table.Weigh(filter, position));
    return table;
  }
  int64_t* const firsts = table.firsts_.mutable_data<int64_t>();
  for (int64_t pixel = 0; pixel < output; ++pixel) {
    firsts[pixel] = std::clamp<int64_t>(position(pixel), 0, input - 1);
  }
  return table;
}

Status ResizeTable::Weigh(const ResizeFilter& filter,
                          FunctionRef<double(int64_t)> position) {
  const int64_t most_weights =
      std::min<double>(2 * filter.filter.radius() * filter.stretch + 2, input_);
  TENON_ASSIGN(bounds_, Tensor::Allocate(ElementType::kInt64, {output_ + 1}));
  TENON_ASSIGN(weights_, Tensor::Allocate(ElementType::kFloat64,
                                          {output_, most_weights}));
  int64_t* const bounds = bounds_.mutable_data<int64_t>();
  bounds[0] = 0;
  for (int64_t pixel = 0; pixel < output_; ++pixel) {
    const PixelRun run =
        WeighAround(position(pixel), input_, filter,
                    weights_.mutable_data<double>() + bounds[pixel]);
    firsts_.mutable_data<int64_t>()[pixel] = run.first;
    bounds[pixel + 1] = bounds[pixel] + run.count;
  }
  return Ok();
}

}  // namespace tenon

#include "ops/cuda/convolution.h"

#include <algorithm>

#include "ops/cuda/tiled_product.h"

namespace tenon::cuda {
namespace {

// Each group is a product, with a row for each pixel of `y` and a term for each
// tap and channel.
template <typename T>
struct ImageProblem {
  __device__ Wide<T> A(int64_t group, int64_t pixel, int64_t k) const {
    const int64_t tap = k / counts.channels;
    const int64_t source = counts.transposed ? volume.Reader(pixel, tap)
                                             : volume.Source(pixel, tap);
    return source < 0 ? 0
                      : Widen(x[(source * counts.groups + group - tap) *
                                    counts.channels +
                                k]);
  }
  __device__ Wide<T> B(int64_t group, int64_t k, int64_t filter) const {
    return Widen(weights[(group * counts.filters + filter) * depth + k]);
  }
  __device__ void Store(int64_t group, int64_t pixel, int64_t filter,
                        Wide<T> sum) const {
    const int64_t column = group * counts.filters + filter;
    y[pixel * counts.groups * counts.filters + column] =
        Finish(epilogue, sum, pixel, column);
  }

  Volume volume;
  FilterCounts counts;
  int64_t depth;
  const T* x;
  const T* weights;
  T* y;
  Epilogue<T> epilogue;
};

// Its products are too narrow for tiles.
bool IsDepthwise(FilterCounts counts) {
  return counts.channels == 1 && counts.groups > 1 && !counts.transposed;
}

template <typename T>
Status ConvolveDepthwise(const ImageProblem<T>& problem, int64_t pixels,
                         Stream& stream) {
  const int64_t columns = problem.counts.groups * problem.counts.filters;
  return ForEach(stream, pixels * columns, [=] __device__(int64_t i) {
    const int64_t pixel = i / columns, column = i - pixel * columns;
    const T *const x = problem.x + column / problem.counts.filters,
                   *const weights = problem.weights + column * problem.depth;
    Wide<T> sum = 0;
    problem.volume.ForEachTap(pixel, [&](uint64_t tap, int64_t source) {
      sum += Widen(x[source * problem.counts.groups]) * Widen(weights[tap]);
    });
    problem.y[i] = Finish(problem.epilogue, sum, pixel, column);
  });
}

bool IsPointwise(const WindowAxis& axis) {
  return axis.kernel == 1 && axis.stride == 1 && axis.pad_begin == 0 &&
         axis.input == axis.output;
}

// Whether the same padding at both ends gives the same output.
bool IsSymmetric(const WindowAxis& axis) {
  const int64_t room = axis.input + 2 * axis.pad_begin - axis.span();
  return room >= 0 && room / axis.stride + 1 == axis.output;
}

}  // namespace

template <typename T>
Result<Convolution<T>> Convolution<T>::Create(const Window& window,
                                              FilterCounts counts,
                                              Fusion fusion, Stream& stream) {
  Convolution plan;
  plan.counts_ = counts;
  TENON_ASSIGN(plan.volume_, Volume::Of(window));
  const WindowAxis* const axes = plan.volume_.axes;
  const int64_t pixels = window.images * window.output_pixels();
  const double products = static_cast<double>(pixels) * counts.groups *
                          counts.filters * counts.channels *
                          plan.volume_.Count(&WindowAxis::kernel);
  if (counts.groups == 1 && std::ranges::all_of(window.axes, IsPointwise)) {
    TENON_ASSIGN(plan.pointwise_,
                 MatrixProducts<T>::Create(
                     MatrixProduct({pixels, counts.channels}, false,
                                   {counts.filters, counts.channels}, true),
                     stream, fusion));
  } else if (products >= kFewestProductsForLibrary && !counts.transposed &&
             !IsDepthwise(counts) && plan.volume_.rank == 2 &&
             IsSymmetric(axes[0]) && IsSymmetric(axes[1])) {
    const PlanarConvolution planar = {
        kElementTypeOf<T>, window.images,  axes[0],         axes[1],
        counts.groups,     counts.filters, counts.channels, fusion};
    TENON_ASSIGN(plan.library_.plan, PlanWithLibrary(planar, stream));
  }
  return plan;
}

template <typename T>
Status Convolution<T>::Run(const T* x, const T* packed_weights, T* y,
                           const Epilogue<T>& epilogue, std::byte* scratch,
                           Stream& stream) const {
  if (pointwise_)
    return pointwise_->Run(x, packed_weights, y, 1, epilogue, scratch, stream);
  const int64_t pixels =
      volume_.images * volume_.Count(counts_.transposed ? &WindowAxis::input
                                                        : &WindowAxis::output);
  TENON_ASSIGN(const bool done,
               library_.Run(x, packed_weights, y,
                            pixels * counts_.groups * counts_.filters, 1,
                            epilogue, scratch, stream));
  if (done) return Ok();
  const ImageProblem<T> problem = {
      volume_,
      counts_,
      volume_.Count(&WindowAxis::kernel) * counts_.channels,
      x,
      packed_weights,
      y,
      epilogue};
  if (IsDepthwise(counts_)) return ConvolveDepthwise(problem, pixels, stream);
  return TiledProduct<Wide<T>>(
      {counts_.groups, pixels, counts_.filters, problem.depth}, problem,
      stream);
}

template class Convolution<Float16>;
template class Convolution<BFloat16>;
template class Convolution<float>;
template class Convolution<double>;

}  // namespace tenon::cuda

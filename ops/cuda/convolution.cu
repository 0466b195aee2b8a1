#include "ops/cuda/convolution.h"

#include <algorithm>
#include <optional>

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
    if (!counts.transposed)
      return Widen(weights[(group * counts.filters + filter) * depth + k]);
    const int64_t tap = k / counts.channels, channel = k % counts.channels;
    const int64_t line =
        group * depth + channel * (depth / counts.channels) + tap;
    return Widen(weights[line * counts.filters + filter]);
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

// The padding at the end with which a plain convolution gives this output. It
// is that at the start if that will do, since more engines take such a layer.
std::optional<int64_t> PaddingAfter(const WindowAxis& axis) {
  const int64_t least = (axis.output - 1) * axis.stride + axis.span() -
                        axis.input - axis.pad_begin;
  for (const int64_t pad : {axis.pad_begin, std::max<int64_t>(least, 0)}) {
    if (axis.pad_begin >= 0 && pad >= least && pad < least + axis.stride)
      return pad;
  }
  return std::nullopt;
}

// Nothing if cuDNN has no words for it. It counts in 32 bits.
std::optional<NhwcConvolution> ForLibrary(ElementType type,
                                          const Volume& volume,
                                          FilterCounts counts, Fusion fusion) {
  if (volume.rank > NhwcConvolution::kMaxAxes) return std::nullopt;
  if (counts.transposed) std::swap(counts.filters, counts.channels);
  NhwcConvolution work = {type,          counts.transposed, volume.images,
                          counts.groups, counts.filters,    counts.channels,
                          volume.rank};
  work.fusion = fusion;
  const int64_t pixels = volume.images * counts.groups;
  int64_t largest =
      std::max({pixels * volume.Count(&WindowAxis::input) * counts.channels,
                pixels * volume.Count(&WindowAxis::output) * counts.filters,
                counts.groups * counts.filters * counts.channels *
                    volume.Count(&WindowAxis::kernel)});
  for (int i = 0; i < volume.rank; ++i) {
    const WindowAxis& axis = volume.axes[i];
    const std::optional<int64_t> after = PaddingAfter(axis);
    if (!after || axis.input == 0) return std::nullopt;
    work.inputs[i] = axis.input;
    work.outputs[i] = axis.output;
    work.kernels[i] = axis.kernel;
    work.strides[i] = axis.stride;
    work.dilations[i] = axis.dilation;
    work.pads_before[i] = axis.pad_begin;
    work.pads_after[i] = *after;
    largest = std::max({largest, axis.stride, axis.dilation,
                        axis.pad_begin + axis.input + *after});
  }
  if (largest > INT32_MAX) return std::nullopt;
  return work;
}

}  // namespace

template <typename T>
Result<Convolution<T>> Convolution<T>::Create(const Window& window,
                                              FilterCounts counts,
                                              Fusion fusion, Stream& stream) {
  Convolution plan;
  plan.counts_ = counts;
  TENON_ASSIGN(plan.volume_, Volume::Of(window));
  const int64_t pixels = window.images * window.output_pixels();
  if (counts.groups == 1 && std::ranges::all_of(window.axes, IsPointwise)) {
    const Shape weights = counts.transposed
                              ? Shape{counts.channels, counts.filters}
                              : Shape{counts.filters, counts.channels};
    TENON_ASSIGN(plan.pointwise_,
                 MatrixProducts<T>::Create(
                     MatrixProduct({pixels, counts.channels}, false, weights,
                                   !counts.transposed),
                     stream, fusion));
  } else if (IsWorthLibrary(
                 static_cast<double>(pixels) * counts.groups * counts.filters,
                 counts.channels * plan.volume_.Count(&WindowAxis::kernel))) {
    if (const auto work =
            ForLibrary(kElementTypeOf<T>, plan.volume_, counts, fusion))
      TENON_TRY(plan.library_.Plan(*work, stream));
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
  TENON_ASSIGN(const bool done, library_.Run(x, packed_weights, y, pixels,
                                             counts_.groups * counts_.filters,
                                             1, epilogue, scratch, stream));
  if (done) return Ok();
  const ImageProblem<T> problem = {
      volume_,
      counts_,
      volume_.Count(&WindowAxis::kernel) * counts_.channels,
      x,
      packed_weights,
      y,
      epilogue};
  NotePath(IsDepthwise(counts_) ? "depthwise kernel" : "tiled implicit GEMM");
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

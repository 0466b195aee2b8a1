// Plain loops in place of cuBLASLt and cuDNN.

#include "ops/cuda/libraries.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"

namespace tenon::cuda {
namespace {

// It follows the definitions in the libraries' manuals, and so tests what Tenon
// asks of them, but not the calls that ask it.
template <typename Work>
class PlainPlan final : public LibraryPlan {
 public:
  explicit PlainPlan(const Work& work) : work_(work) {}

  size_t workspace_bytes() const override { return 1000; }

  Result<Done> Run(const LibraryOperands& operands, void* workspace,
                   Stream& stream) const override;

 private:
  Status UseWorkspace(void* workspace, Stream& stream) const {
    if (reinterpret_cast<uintptr_t>(workspace) % kWorkspaceAlignment != 0)
      return Internal("the workspace is not aligned");
    return ForEach(stream, workspace_bytes(), [=](int64_t i) {
      static_cast<uint8_t*>(workspace)[i] = 0xFF;
    });
  }

  Work work_;
};

void Store(double sum, ElementType type, Fusion fusion,
           const LibraryOperands& operands, int64_t bias_index, int64_t index) {
  if (fusion.bias)
    sum += AnyArray{operands.bias, type}.Read<double>(bias_index);
  if (fusion.residual)
    sum += AnyArray{operands.residual, type}.Read<double>(index);
  AnyFloats{operands.output, type}.Write(index, sum);
}

int64_t OffsetIn(const ColumnMajorProduct::Matrix& matrix, int64_t item,
                 int64_t row, int64_t column) {
  return item * matrix.batch_stride + (matrix.transposed
                                           ? row * matrix.leading + column
                                           : column * matrix.leading + row);
}

template <>
Result<Done> PlainPlan<ColumnMajorProduct>::Run(const LibraryOperands& operands,
                                                void* workspace,
                                                Stream& stream) const {
  TENON_TRY(UseWorkspace(workspace, stream));
  TENON_TRY(
      ForEach(stream, work_.batch * work_.n * work_.m,
              [work = work_, operands](int64_t i) {
                const int64_t row = i % work.m, column = i / work.m % work.n,
                              item = i / work.m / work.n;
                double sum = 0;
                for (int64_t k = 0; k < work.k; ++k) {
                  sum += AnyArray{operands.first, work.type}.Read<double>(
                             OffsetIn(work.first, item, row, k)) *
                         AnyArray{operands.second, work.type}.Read<double>(
                             OffsetIn(work.second, item, k, column));
                }
                Store(operands.alpha * sum, work.type, work.fusion, operands,
                      row, OffsetIn(work.output, item, row, column));
              }));
  return Done::kFusion;
}

// Like cuDNN, it fuses nothing without a bias.
template <>
Result<Done> PlainPlan<PlanarConvolution>::Run(const LibraryOperands& operands,
                                               void* workspace,
                                               Stream& stream) const {
  TENON_TRY(UseWorkspace(workspace, stream));
  const int64_t columns = work_.groups * work_.filters;
  TENON_TRY(ForEach(
      stream, work_.images * work_.height.output * work_.width.output * columns,
      [work = work_, operands, columns](int64_t i) {
        const WindowAxis &height = work.height, &width = work.width;
        const int64_t filter = i % columns, pixel = i / columns,
                      image = pixel / width.output / height.output;
        double sum = 0;
        for (int64_t tap = 0; tap < height.kernel * width.kernel; ++tap) {
          const int64_t y =
              pixel / width.output % height.output * height.stride +
              tap / width.kernel * height.dilation - height.pad_begin;
          const int64_t x = pixel % width.output * width.stride +
                            tap % width.kernel * width.dilation -
                            width.pad_begin;
          if (y < 0 || y >= height.input || x < 0 || x >= width.input) continue;
          const int64_t input =
              (((image * height.input + y) * width.input + x) * work.groups +
               filter / work.filters) *
              work.channels;
          const int64_t weights =
              (filter * height.kernel * width.kernel + tap) * work.channels;
          for (int64_t c = 0; c < work.channels; ++c)
            sum +=
                AnyArray{operands.first, work.type}.Read<double>(input + c) *
                AnyArray{operands.second, work.type}.Read<double>(weights + c);
        }
        Store(sum, work.type, work.fusion.bias ? work.fusion : Fusion(),
              operands, filter, i);
      }));
  return work_.fusion.bias ? Done::kFusion : Done::kSums;
}

}  // namespace

// Both refuse float64, so that large cases also reach Tenon's own kernels.

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const ColumnMajorProduct& product, Stream& /*stream*/) {
  const auto spans = [](const ColumnMajorProduct::Matrix& matrix, int64_t rows,
                        int64_t columns) {
    return matrix.leading >= (matrix.transposed ? columns : rows);
  };
  if (!spans(product.first, product.m, product.k) ||
      !spans(product.second, product.k, product.n) ||
      !spans(product.output, product.m, product.n) || product.output.transposed)
    return Internal("BLAS does not take these layouts");
  if (product.type == ElementType::kFloat64) return nullptr;
  return std::make_unique<PlainPlan<ColumnMajorProduct>>(product);
}

Result<std::unique_ptr<LibraryPlan>> PlanWithLibrary(
    const PlanarConvolution& convolution, Stream& /*stream*/) {
  if (convolution.type == ElementType::kFloat64) return nullptr;
  return std::make_unique<PlainPlan<PlanarConvolution>>(convolution);
}

}  // namespace tenon::cuda

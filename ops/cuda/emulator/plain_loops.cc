#include "ops/cuda/emulator/plain_loops.h"

#include <vector>

#include "ops/shared/narrow_float.h"

namespace tenon::cuda {
namespace {

double Read(const void* array, ElementType type, int64_t i) {
  if (type == ElementType::kFloat64)
    return static_cast<const double*>(array)[i];
  if (type == ElementType::kFloat32) return static_cast<const float*>(array)[i];
  return FloatFormat::Of(type).Decode(static_cast<const uint16_t*>(array)[i]);
}

void Store(double sum, ElementType type, Fusion fusion,
           const LibraryOperands& operands, int64_t bias_index, int64_t i) {
  if (fusion.bias) sum += Read(operands.bias, type, bias_index);
  if (fusion.residual) sum += Read(operands.residual, type, i);
  if (fusion.relu && sum < 0) sum = 0;
  if (type == ElementType::kFloat64) {
    static_cast<double*>(operands.output)[i] = sum;
  } else if (type == ElementType::kFloat32) {
    static_cast<float*>(operands.output)[i] = static_cast<float>(sum);
  } else {
    static_cast<uint16_t*>(operands.output)[i] =
        FloatFormat::Of(type).Encode(sum, /*saturate=*/false);
  }
}

int64_t OffsetIn(const ColumnMajorProduct::Matrix& matrix, int64_t item,
                 int64_t row, int64_t column) {
  return item * matrix.batch_stride + (matrix.transposed
                                           ? row * matrix.leading + column
                                           : column * matrix.leading + row);
}

int64_t Count(const NhwcConvolution& work, const NhwcConvolution::Axes& axes) {
  int64_t count = 1;
  for (int i = 0; i < work.rank; ++i) count *= axes[i];
  return count;
}

// The pixel of the image that a tap of a pixel of the result reads, or -1.
int64_t Source(const NhwcConvolution& work, int64_t pixel, int64_t tap) {
  int64_t source = 0, stride = 1;
  for (int i = work.rank - 1; i >= 0; --i) {
    const int64_t position = pixel % work.outputs[i] * work.strides[i] +
                             tap % work.kernels[i] * work.dilations[i] -
                             work.pads_before[i];
    if (position < 0 || position >= work.inputs[i]) return -1;
    source += position * stride;
    stride *= work.inputs[i];
    pixel /= work.outputs[i];
    tap /= work.kernels[i];
  }
  return source + pixel * stride;
}

std::vector<double> ReadAll(const void* array, ElementType type,
                            int64_t count) {
  std::vector<double> numbers(count);
  for (int64_t i = 0; i < count; ++i) numbers[i] = Read(array, type, i);
  return numbers;
}

}  // namespace

void ComputePlainly(const ColumnMajorProduct& work,
                    const LibraryOperands& operands) {
  const auto read = [&](const void* array, const auto& matrix, int64_t rows,
                        int64_t columns) {
    return ReadAll(array, work.type,
                   OffsetIn(matrix, work.batch - 1, rows - 1, columns - 1) + 1);
  };
  const std::vector<double> a = read(operands.first, work.first, work.m,
                                     work.k),
                            b = read(operands.second, work.second, work.k,
                                     work.n);
  for (int64_t i = 0; i < work.batch * work.n * work.m; ++i) {
    const int64_t row = i % work.m, column = i / work.m % work.n,
                  item = i / work.m / work.n;
    double sum = 0;
    for (int64_t k = 0; k < work.k; ++k)
      sum += a[OffsetIn(work.first, item, row, k)] *
             b[OffsetIn(work.second, item, k, column)];
    Store(operands.alpha * sum, work.type, work.fusion, operands, row,
          OffsetIn(work.output, item, row, column));
  }
}

void ComputePlainly(const NhwcConvolution& work,
                    const LibraryOperands& operands) {
  const int64_t taps = Count(work, work.kernels),
                pixels = work.images * Count(work, work.outputs),
                filters = work.groups * work.filters,
                channels = work.groups * work.channels,
                image_size = work.images * Count(work, work.inputs) * channels;
  const std::vector<double> weights = ReadAll(operands.second, work.type,
                                              filters * taps * work.channels),
                            given = ReadAll(operands.first, work.type,
                                            work.transposed ? pixels * filters
                                                            : image_size);
  std::vector<double> sums(work.transposed ? image_size : pixels * filters);
  for (int64_t step = 0; step < pixels * taps; ++step) {
    const int64_t pixel = step / taps, tap = step % taps,
                  source = Source(work, pixel, tap);
    for (int64_t filter = 0; source >= 0 && filter < filters; ++filter) {
      const int64_t in_result = pixel * filters + filter,
                    in_image = source * channels +
                               filter / work.filters * work.channels;
      const double* const line =
          &weights[(filter * taps + tap) * work.channels];
      for (int64_t c = 0; c < work.channels; ++c) {
        if (work.transposed) {
          sums[in_image + c] += given[in_result] * line[c];
        } else {
          sums[in_result] += given[in_image + c] * line[c];
        }
      }
    }
  }
  for (int64_t i = 0; i < std::ssize(sums); ++i)
    Store(sums[i], work.type, work.fusion, operands,
          i % (work.transposed ? channels : filters), i);
}

}  // namespace tenon::cuda

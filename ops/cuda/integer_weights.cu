#include "ops/cuda/integer_weights.h"

#include "ops/cuda/launch.h"
#include "ops/cuda/open_gpu.h"
#include "ops/shared/host_device.h"

namespace tenon::cuda {
namespace {

struct ChunkPacker {
  ChunkPacker(const IntegerWeights& layout, const Tensor& weights,
              std::byte* packed)
      : layout(layout),
        source(reinterpret_cast<const uint8_t*>(weights.raw())),
        flip(weights.type() == ElementType::kUint8 ? 128 : 0),
        target(reinterpret_cast<uint8_t*>(packed)) {}

  TENON_HOST_DEVICE void operator()(int64_t chunk) const {
    constexpr int kChunk = IntegerWeights::kChunk;
    const IntegerWeights& w = layout;
    const int64_t line = chunk / w.line_chunks(), column = line / w.taps,
                  first = chunk % w.line_chunks() * kChunk;
    const uint8_t* const start =
        source + column / w.columns * w.columns * w.taps * w.channels +
        column % w.columns * w.column_stride + line % w.taps;
    const int64_t length = w.is_depthwise ? w.matrices * w.columns : w.channels,
                  stride = w.is_depthwise ? w.column_stride : w.channel_stride;
    for (int i = 0; i < kChunk; ++i)
      target[chunk * kChunk + i] =
          first + i < length ? start[(first + i) * stride] ^ flip : 0;
  }

  IntegerWeights layout;
  const uint8_t* source;
  uint8_t flip;
  uint8_t* target;
};

}  // namespace

IntegerWeights IntegerWeights::OfMatrices(const Shape& shape) {
  const auto [matrices, depth, columns] =
      SplitAt(shape, shape.size() > 1 ? shape.size() - 2 : 0);
  return {matrices, columns, 1, depth, 1, columns};
}

IntegerWeights IntegerWeights::OfFilters(const Shape& shape, int64_t groups) {
  const int64_t taps = Product(shape.slice(2)), channels = shape[1];
  return {.matrices = groups,
          .columns = shape[0] / groups,
          .taps = taps,
          .channels = channels,
          .column_stride = channels * taps,
          .channel_stride = taps,
          .is_depthwise = groups > 1 && channels == 1};
}

Result<Tensor> IntegerWeights::PackAndUpload(const Tensor& weights,
                                             const Device& gpu,
                                             ThreadPool& pool) const {
  TENON_ASSIGN(Tensor packed,
               Tensor::Allocate(ElementType::kInt8, {chunks(), kChunk}));
  const ChunkPacker packer(*this, weights, packed.mutable_raw());
  pool.ForEachRange(chunks(), GrainFor(kChunk),
                    [&](int64_t begin, int64_t end) {
                      for (int64_t chunk = begin; chunk < end; ++chunk)
                        packer(chunk);
                    });
  return Upload(packed, gpu);
}

Status IntegerWeights::Pack(const Tensor& weights, std::byte* packed,
                            Stream& stream) const {
  return ForEach(stream, chunks(), ChunkPacker(*this, weights, packed));
}

}  // namespace tenon::cuda

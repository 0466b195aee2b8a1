#include "ops/cpu/dense/block_quantized_weights.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "ops/shared/activations.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read the codes in less time than it takes to dequantise
// them.
constexpr int64_t kFewestRowsToDecode = 4;
static_assert(kFewestRowsToDecode <= kTileRows);

uint8_t CodeAt(const uint8_t* bytes, int64_t index, int bits) {
  const uint64_t bit = index * bits;
  return bytes[bit / 8] >> bit % 8 & ((1 << bits) - 1);
}

float ZeroAt(const Tensor* zeros, const CodeFormat& format, int64_t column,
             int64_t block) {
  if (zeros == nullptr) return static_cast<float>(1 << (format.bits - 1));
  if (zeros->type() == ElementType::kFloat32)
    return zeros->data<float>()[column * format.blocks() + block];
  const int64_t column_bytes = CeilDiv(format.blocks() * format.bits, 8);
  return CodeAt(zeros->data<uint8_t>() + column * column_bytes, block,
                format.bits);
}

// `words` points at the column's place in a group of zeros.
void PackColumn(const CodeFormat& format, const uint8_t* codes,
                const BlockQuantizedWeights::Block* blocks, uint32_t* words) {
  const int64_t per_word = format.codes_per_word();
  for (int64_t first = 0; first < format.depth;
       first += format.block_length, words += format.block_words(), ++blocks) {
    words[0] = std::bit_cast<uint32_t>(blocks->scale);
    words[kGroupColumns] = std::bit_cast<uint32_t>(blocks->zero);
    const int64_t end = std::min(first + format.block_length, format.depth);
    uint32_t* word = words + 2 * kGroupColumns;
    for (int64_t k = first; k < end; k += per_word, word += kGroupColumns) {
      for (int64_t n = std::min(per_word, end - k); n-- > 0;)
        *word = *word << format.bits | codes[k + n];
    }
  }
}

void ApplyEpilogue(const float* sums, int64_t count,
                   const Epilogue<float>& epilogue, float* output) {
  const Activation& activation = epilogue.activation;
  for (int64_t j = 0; j < count; ++j) {
    float sum = sums[j] + (epilogue.bias != nullptr ? epilogue.bias[j] : 0);
    if (epilogue.residual != nullptr) sum += epilogue.residual[j];
    output[j] = activation.kind == Activation::Kind::kClamp
                    ? scalar::Clamp(sum, activation.min, activation.max)
                    : sum;
  }
}

// `group` is that of the tile's first column.
void MultiplyCodes(const CodeFormat& format, const std::byte* group,
                   const DenseInput& input, const DenseTile& tile,
                   float* scratch) {
  const ProductPart& part = tile.part;
  auto* const output = reinterpret_cast<float*>(tile.output);
  const float* rows[kFewestRowsToDecode];
  for (int64_t i = 0; i < part.rows; ++i)
    rows[i] = input.Row(part.row + i,
                        input.is_plain() ? nullptr : scratch + i * input.depth);
  for (int64_t j = 0; j < part.columns;
       j += kGroupColumns, group += format.group_bytes()) {
    for (int64_t i = 0; i < part.rows; ++i) {
      float sums[kGroupColumns];
      RowTimesGroup(format, rows[i], group, sums);
      ApplyEpilogue(sums, std::min(kGroupColumns, part.columns - j),
                    tile.epilogue.From(i, j), output + i * tile.stride + j);
    }
  }
  if (tile.epilogue.activation.needs_pass())
    tile.epilogue.activation.RunPass(output, part.rows, part.columns,
                                     tile.stride);
}

}  // namespace

void BlockQuantizedWeights::Pack(
    FunctionRef<void(int64_t, uint8_t*, Block*)> read, std::byte* packed,
    ThreadPool& pool) const {
  pool.ForEachRange(
      CeilDiv(columns, kGroupColumns), 1, [&](int64_t begin, int64_t end) {
        std::vector<uint8_t> codes(format.depth);
        std::vector<Block> blocks(format.blocks());
        for (int64_t group = begin; group < end; ++group) {
          std::byte* const bytes = packed + group * format.group_bytes();
          std::fill_n(bytes, format.group_bytes(), std::byte{0});
          for (int64_t j = 0;
               j < std::min(kGroupColumns, columns - group * kGroupColumns);
               ++j) {
            read(group * kGroupColumns + j, codes.data(), blocks.data());
            PackColumn(format, codes.data(), blocks.data(),
                       reinterpret_cast<uint32_t*>(bytes) + j);
          }
        }
      });
}

void BlockQuantizedWeights::Pack(const Tensor& codes, const Tensor& scales,
                                 const Tensor* zero_points, std::byte* packed,
                                 ThreadPool& pool) const {
  const auto read = [&, format = format](int64_t column, uint8_t* own_codes,
                                         Block* blocks) {
    const int64_t count = format.blocks();
    const uint8_t* const bytes =
        reinterpret_cast<const uint8_t*>(codes.raw()) +
        column * count * (format.block_length * format.bits / 8);
    for (int64_t k = 0; k < format.depth; ++k)
      own_codes[k] = CodeAt(bytes, k, format.bits);
    for (int64_t i = 0; i < count; ++i)
      blocks[i] = {scales.data<float>()[column * count + i],
                   ZeroAt(zero_points, format, column, i)};
  };
  Pack(read, packed, pool);
}

DenseTiling BlockQuantizedWeights::Tiling(const DenseInput& input) const {
  if (input.rows < kFewestRowsToDecode)
    return {.panel_width = kGroupColumns,
            .scratch_bytes = input.ScratchBytes()};
  const int64_t width = config.panel.width;
  return {.panel_width = width,
          .most_columns = width,
          .scratch_bytes =
              input.ScratchBytes() + width * format.depth * sizeof(float)};
}

void BlockQuantizedWeights::Multiply(const std::byte* packed,
                                     const DenseInput& input,
                                     const DenseTile& tile,
                                     std::byte* scratch) const {
  const auto group_of = [&](int64_t column) {
    return packed + column / kGroupColumns * format.group_bytes();
  };
  const int64_t first = tile.part.column, width = tile.part.columns;
  if (input.rows < kFewestRowsToDecode)
    return MultiplyCodes(format, group_of(first), input, tile,
                         reinterpret_cast<float*>(scratch));
  auto* const panel = reinterpret_cast<float*>(scratch + input.ScratchBytes());
  for (int64_t j = 0; j < width; j += kGroupColumns) {
    // A panel may be narrower than a group.
    DecodeGroup(format,
                group_of(first + j) + first % kGroupColumns * sizeof(float),
                std::min(kGroupColumns, width - j), panel + j,
                RoundUp(width, config.panel.lanes));
  }
  input.Multiply(config, panel, tile, scratch);
}

}  // namespace tenon::cpu

// BlockQuantizedWeights::Pack, into the layout of code_groups.h.

#include <algorithm>
#include <cstring>
#include <vector>

#include "ops/cpu/convert/half.h"
#include "ops/cpu/dense/block_quantized_weights.h"

namespace tenon::cpu {
namespace {

using Block = BlockQuantizedWeights::Block;

// Calls `call` with the bits as a constant, so that its loops vectorise.
template <typename Call>
void WithBits(int bits, Call call) {
  if (bits == 2) return call(std::integral_constant<int, 2>());
  if (bits == 4) return call(std::integral_constant<int, 4>());
  call(std::integral_constant<int, 8>());
}

// Gives each code a byte, up to the end of the last one's own.
void SpreadCodes(const uint8_t* __restrict bytes, int64_t count, int bits,
                 uint8_t* __restrict codes) {
  WithBits(bits, [=](auto bits) {
    constexpr int kPerByte = 8 / bits;
    for (int64_t i = 0; i < CeilDiv(count, kPerByte); ++i) {
      for (int n = 0; n < kPerByte; ++n)
        codes[i * kPerByte + n] = bytes[i] >> n * bits & ((1 << bits) - 1);
    }
  });
}

// One thread's room for a column.
class ColumnPacker {
 public:
  explicit ColumnPacker(const CodeFormat& format)
      : format_(format),
        codes_(format.depth + format.codes_per_word()),
        blocks_(format.blocks()),
        scales_(format.blocks()),
        narrow_scales_(format.blocks()) {}

  uint8_t* codes() { return codes_.data(); }
  Block* blocks() { return blocks_.data(); }

  // Into a group of zeros.
  void Write(std::byte* group, int64_t column) {
    WriteScales(group, column);
    WriteZeros(group + format_.zeros_offset(), column);
    WriteCodes(group + format_.codes_offset() + column * sizeof(uint32_t));
  }

 private:
  // `row` is that of the first block.
  template <typename Value>
  void WriteEach(std::byte* row, int64_t column, Value value) const {
    const int64_t block_bytes = format_.block_bytes();
    for (size_t i = 0; i < blocks_.size(); ++i, row += block_bytes) {
      const auto element = value(i);
      std::memcpy(row + column * sizeof element, &element, sizeof element);
    }
  }

  void WriteScales(std::byte* row, int64_t column) {
    if (format_.scale_type == ElementType::kFloat32)
      return WriteEach(row, column, [&](size_t i) { return blocks_[i].scale; });
    std::ranges::transform(blocks_, scales_.begin(), &Block::scale);
    uint16_t* const narrow = narrow_scales_.data();
    if (format_.scale_type == ElementType::kFloat16) {
      Narrow(scales_.data(), reinterpret_cast<Float16*>(narrow),
             std::ssize(scales_));
    } else {
      Narrow(scales_.data(), reinterpret_cast<BFloat16*>(narrow),
             std::ssize(scales_));
    }
    WriteEach(row, column, [&](size_t i) { return narrow[i]; });
  }

  void WriteZeros(std::byte* row, int64_t column) const {
    if (format_.zero_points == ZeroPoints::kFloats) {
      WriteEach(row, column, [&](size_t i) { return blocks_[i].zero; });
    } else if (format_.zero_points == ZeroPoints::kCodes) {
      WriteEach(row, column, [&](size_t i) {
        return static_cast<uint8_t>(blocks_[i].zero);
      });
    }
  }

  void WriteCodes(std::byte* first_word) const {
    const int64_t block_bytes = format_.block_bytes(), depth = format_.depth,
                  length = format_.block_length;
    const uint8_t* const codes = codes_.data();
    WithBits(format_.bits, [=](auto bits) mutable {
      for (int64_t first = 0; first < depth;
           first += length, first_word += block_bytes) {
        std::byte* target = first_word;
        for (int64_t k = first; k < std::min(first + length, depth);
             target += kWordRowBytes) {
          uint32_t word = 0, four;
          for (int shift = 0; shift < 8; shift += bits, k += sizeof four) {
            std::memcpy(&four, codes + k, sizeof four);
            word |= four << shift;
          }
          std::memcpy(target, &word, sizeof word);
        }
      }
    });
  }

  const CodeFormat& format_;
  std::vector<uint8_t> codes_;
  std::vector<Block> blocks_;
  std::vector<float> scales_;
  std::vector<uint16_t> narrow_scales_;
};

template <typename T>
void ReadScales(const T* scales, int64_t count, Block* blocks) {
  constexpr int64_t kChunk = 64;
  for (int64_t first = 0; first < count; first += kChunk) {
    const int64_t length = std::min(kChunk, count - first);
    float wide[kChunk];
    Widen(scales + first, wide, length);
    for (int64_t i = 0; i < length; ++i) blocks[first + i].scale = wide[i];
  }
}

void ReadScales(const Tensor& scales, int64_t first, int64_t count,
                Block* blocks) {
  if (scales.type() == ElementType::kFloat16)
    return ReadScales(scales.data<Float16>() + first, count, blocks);
  if (scales.type() == ElementType::kBFloat16)
    return ReadScales(scales.data<BFloat16>() + first, count, blocks);
  for (int64_t i = 0; i < count; ++i)
    blocks[i].scale = scales.data<float>()[first + i];
}

float ZeroAt(const Tensor* zeros, int bits, int64_t blocks, int64_t column,
             int64_t block) {
  if (zeros == nullptr) return static_cast<float>(1 << (bits - 1));
  if (zeros->type() == ElementType::kFloat32)
    return zeros->data<float>()[column * blocks + block];
  const uint64_t bit = column * RoundUp(blocks * bits, 8) + block * bits;
  return static_cast<float>(zeros->data<uint8_t>()[bit / 8] >> bit % 8 &
                            ((1 << bits) - 1));
}

}  // namespace

void BlockQuantizedWeights::Pack(
    FunctionRef<void(int64_t, uint8_t*, Block*)> read, std::byte* packed,
    ThreadPool& pool) const {
  pool.ForEachRange(columns, kGroupColumns, [&](int64_t begin, int64_t end) {
    ColumnPacker packer(format);
    for (int64_t column = begin; column < end; ++column) {
      std::byte* const group =
          packed + column / kGroupColumns * format.group_bytes();
      if (column % kGroupColumns == 0)
        std::fill_n(group, format.group_bytes(), std::byte{0});
      read(column, packer.codes(), packer.blocks());
      packer.Write(group, column % kGroupColumns);
    }
  });
}

void BlockQuantizedWeights::Pack(const Tensor& codes, const Tensor& scales,
                                 const Tensor* zero_points, std::byte* packed,
                                 ThreadPool& pool) const {
  const auto read = [&](int64_t column, uint8_t* own_codes, Block* blocks) {
    ReadNBitsColumn(format, codes, scales, zero_points, column, own_codes,
                    blocks);
  };
  Pack(read, packed, pool);
}

void ReadNBitsColumn(const CodeFormat& format, const Tensor& codes,
                     const Tensor& scales, const Tensor* zero_points,
                     int64_t column, uint8_t* own_codes, Block* blocks) {
  const int64_t count = format.blocks();
  SpreadCodes(reinterpret_cast<const uint8_t*>(codes.raw()) +
                  column * count * (format.block_length * format.bits / 8),
              format.depth, format.bits, own_codes);
  ReadScales(scales, column * count, count, blocks);
  for (int64_t i = 0; i < count; ++i)
    blocks[i].zero = ZeroAt(zero_points, format.bits, count, column, i);
}

}  // namespace tenon::cpu

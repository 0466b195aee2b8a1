#include "ops/cpu/quantized/coded_matrix.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/partition.h"

namespace tenon::cpu {
namespace {

// Fewer rows than this read the codes in less time than it takes to decode
// them.
constexpr int64_t kFewestRowsToDecode = 4;

size_t PanelBytes(int64_t depth) {
  return RoundUp(depth * PanelFormatOf<float>().width * sizeof(float),
                 kAlignment);
}

// `words` points at the column's place in a group of zeros.
void PackColumn(const CodeFormat& format, const uint8_t* codes,
                const CodedMatrix::Block* blocks, uint32_t* words) {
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

}  // namespace

Result<CodedMatrix> CodedMatrix::Pack(const CodeFormat& format, int64_t columns,
                                      Reader read, ThreadPool& pool) {
  CodedMatrix matrix;
  matrix.format_ = format;
  matrix.columns_ = columns;
  const int64_t groups = CeilDiv(columns, kGroupColumns);
  TENON_ASSIGN(matrix.groups_, Host().Allocate(groups * format.group_bytes()));
  pool.ForEachRange(groups, 1, [&](int64_t begin, int64_t end) {
    std::vector<uint8_t> codes(format.depth);
    std::vector<Block> blocks(format.blocks());
    for (int64_t group = begin; group < end; ++group) {
      std::byte* const bytes =
          matrix.groups_.get() + group * format.group_bytes();
      std::fill_n(bytes, format.group_bytes(), std::byte{0});
      for (int64_t j = 0;
           j < std::min(kGroupColumns, columns - group * kGroupColumns); ++j) {
        read(group * kGroupColumns + j, codes.data(), blocks.data());
        PackColumn(format, codes.data(), blocks.data(),
                   reinterpret_cast<uint32_t*>(bytes) + j);
      }
    }
  });
  return matrix;
}

size_t CodedMatrix::ScratchBytes(int64_t rows, int64_t depth, int threads) {
  return rows < kFewestRowsToDecode ? 0 : threads * PanelBytes(depth);
}

const std::byte* CodedMatrix::Group(int64_t column) const {
  return groups_.get() + column / kGroupColumns * format_.group_bytes();
}

void CodedMatrix::Multiply(const Operands& operands, std::byte* scratch,
                           ThreadPool& pool) const {
  operands.rows < kFewestRowsToDecode ? MultiplyCodes(operands, pool)
                                      : MultiplyPanels(operands, scratch, pool);
}

void CodedMatrix::MultiplyCodes(const Operands& operands,
                                ThreadPool& pool) const {
  const auto& [a, rows, bias, c] = operands;
  const int64_t depth = format_.depth;
  pool.ForEachRange(
      columns_, kGroupColumns * GrainFor(rows * depth),
      [&](int64_t begin, int64_t end) {
        for (int64_t column = begin; column < end; column += kGroupColumns) {
          for (int64_t row = 0; row < rows; ++row) {
            float sums[kGroupColumns];
            RowTimesGroup(format_, a + row * depth, Group(column), sums);
            for (int64_t j = column; j < std::min(end, column + kGroupColumns);
                 ++j) {
              c[row * columns_ + j] =
                  sums[j - column] + (bias != nullptr ? bias[j] : 0);
            }
          }
        }
      });
}

void CodedMatrix::MultiplyPanels(const Operands& operands, std::byte* scratch,
                                 ThreadPool& pool) const {
  const auto& [a, rows, bias, c] = operands;
  const int64_t depth = format_.depth;
  const PanelFormat panel = PanelFormatOf<float>();
  ForEachPart(
      {1, rows, columns_, depth}, panel.width, pool,
      [&](const ProductPart& part, int thread) {
        auto* const decoded =
            reinterpret_cast<float*>(scratch + thread * PanelBytes(depth));
        for (int64_t column = part.column; column < part.column + part.columns;
             column += panel.width) {
          const int64_t width = std::min(panel.width, columns_ - column);
          for (int64_t j = 0; j < width; j += kGroupColumns) {
            // A panel may be narrower than a group.
            DecodeGroup(
                format_,
                Group(column + j) + column % kGroupColumns * sizeof(float),
                std::min(kGroupColumns, width - j), decoded + j,
                RoundUp(width, panel.lanes));
          }
          ForEachRowBlock(part, [&](int64_t first, int64_t count) {
            MultiplyRows<float>(a + first * depth, depth,
                                {.rows = count,
                                 .columns = width,
                                 .runs = 1,
                                 .run_length = depth,
                                 .b = decoded,
                                 .c = c + first * columns_ + column,
                                 .c_stride = columns_,
                                 .epilogue = Epilogue<float>{.bias = bias}.From(
                                     first, column)});
          });
        }
      });
}

}  // namespace tenon::cpu

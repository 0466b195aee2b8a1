#include "ops/cpu/elementwise/broadcast.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "ops/cpu/elementwise/element_size.h"
#include "ops/cpu/optional_algorithms.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

using Input = Broadcast::Input;
using Run = Broadcast::Run;
using Visit = FunctionRef<void(const Run&)>;

constexpr int64_t kTileElements = 512;
constexpr int64_t kLongestJoinedRow = kTileElements / 4;

// The two innermost loops, and what they walk.
struct Walk {
  std::span<const Input> inputs;
  Loop rows;
  Loop columns;

  // Whether the input's rows already join into one run.
  bool IsFlat(size_t input) const {
    return rows.strides[input] == columns.strides[input] * columns.extent;
  }

  const std::byte* Row(const Block& block, size_t input, int64_t row) const {
    const int64_t offset = block.offsets[input] + row * rows.strides[input];
    return inputs[input].data + offset * inputs[input].element_size;
  }
};

// A call for each short row costs more than writing out the broadcast inputs,
// so that rows join. Inputs that repeat one row are written out only once a
// block, which pays for longer rows.
bool ShouldJoinRows(const Walk& walk, const Block& block) {
  bool only_repeats = true;
  for (size_t i = 0; i < walk.inputs.size(); ++i) {
    only_repeats &= walk.IsFlat(i) || walk.rows.strides[i] == 0;
  }
  if (only_repeats && block.rows * block.columns >= 8 * kTileElements) {
    return block.columns <= kLongestJoinedRow;
  }
  return block.rows > 1 && block.columns < 16;
}

void WriteOut(const Walk& walk, const Block& block, size_t input,
              int64_t first_row, int64_t rows, std::byte* tile) {
  WithElementSize(walk.inputs[input].element_size, [&](auto size) {
    const int64_t step = walk.columns.strides[input] * size;
    const int64_t row_step = walk.rows.strides[input] * size;
    const int64_t columns = block.columns;
    const std::byte* source = walk.Row(block, input, first_row);
    for (int64_t row = 0; row < rows; ++row) {
      // The rows are too short to repay the code.
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t column = 0; column < columns; ++column) {
        std::memcpy(tile + (row * columns + column) * size,
                    source + row * row_step + column * step, size);
      }
    }
  });
}

void VisitJoinedRows(const Walk& walk, const Block& block, Visit visit) {
  alignas(64)
      std::byte tiles[Broadcast::kMaxInputs][kTileElements * kMaxElementSize];
  const int64_t tile_rows = kTileElements / block.columns;
  for (int64_t row = 0; row < block.rows; row += tile_rows) {
    const int64_t rows = std::min(tile_rows, block.rows - row);
    Run run = {block.position + row * block.columns, rows * block.columns};
    for (size_t i = 0; i < walk.inputs.size(); ++i) {
      const bool flat = walk.IsFlat(i);
      if (!flat && (row == 0 || walk.rows.strides[i] != 0)) {
        WriteOut(walk, block, i, row, rows, tiles[i]);
      }
      run.inputs[i] = flat ? walk.Row(block, i, row) : tiles[i];
      run.varies[i] = !flat || walk.columns.strides[i] != 0;
    }
    visit(run);
  }
}

void VisitRows(const Walk& walk, const Block& block, Visit visit) {
  Run run = {block.position, block.columns};
  for (int64_t row = 0; row < block.rows; ++row) {
    for (size_t i = 0; i < walk.inputs.size(); ++i) {
      run.inputs[i] = walk.Row(block, i, row);
      run.varies[i] = walk.columns.strides[i] != 0;
    }
    visit(run);
    run.position += block.columns;
  }
}

}  // namespace

TENON_OPTIONAL_ALGORITHM(JoinedRows, &VisitJoinedRows)

// Its loops over a few axes would otherwise be vectorised.
[[clang::minsize]] Broadcast::Broadcast(
    std::span<const int64_t> output,
    std::initializer_list<std::span<const int64_t>> inputs) {
  assert(inputs.size() <= kMaxInputs);
  SmallVector<Offsets> strides(output.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::span<const int64_t> shape = inputs.begin()[i];
    const size_t missing = output.size() - shape.size();
    const Shape dense = Strides(shape);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] != 1) strides[missing + axis][i] = dense[axis];
    }
  }
  for (size_t axis = 0; axis < output.size(); ++axis) {
    nest_.Append({output[axis], strides[axis]});
  }
}

void Broadcast::ForEachRun(std::initializer_list<Input> inputs, int64_t grain,
                           ThreadPool& pool, Visit visit) const {
  const Walk walk = {inputs, nest_.loop(1), nest_.loop(0)};
  const auto visit_joined =
      walk.rows.extent > 1 && walk.columns.extent <= kLongestJoinedRow
          ? ReachJoinedRows()
          : nullptr;
  pool.ForEachRange(nest_.steps(), grain, [&](int64_t begin, int64_t end) {
    nest_.ForEachBlock(begin, end, [&](const Block& block) {
      if (visit_joined != nullptr && ShouldJoinRows(walk, block)) {
        visit_joined(walk, block, visit);
      } else {
        VisitRows(walk, block, visit);
      }
    });
  });
}

}  // namespace tenon::cpu

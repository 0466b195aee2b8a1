// Cuts the output of an elementwise chain into tiles, and presents each input
// as a flat array for a tile, whichever way it broadcasts.

#ifndef TENON_OPS_CPU_ELEMENTWISE_CHAIN_TILING_H_
#define TENON_OPS_CPU_ELEMENTWISE_CHAIN_TILING_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/cpu/elementwise/chain_limits.h"
#include "ops/cpu/elementwise/chain_stage.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

// A tile is some steps along one axis, with the whole of the axes inside it.
class ChainTiling {
 public:
  // The floats of a tile, at most. Several such fit into any L1 cache.
  static constexpr int64_t kTile = 1024;
  // With what WriteOutRows may overwrite.
  static constexpr int64_t kRoom = kTile + 16;

  // The shape of each input must broadcast to the output's, which is not empty.
  ChainTiling(const Shape& output, std::span<const Shape* const> inputs);

  int64_t elements() const { return elements_; }
  int64_t tiles() const { return tiles_; }

  // For each tile of [begin, end), sets `tiles` for the inputs and calls
  // `visit(position in the output, count)`. `spare` has kRoom floats an input.
  void ForEachTile(int64_t begin, int64_t end, const float* const* inputs,
                   float* spare, ChainTile* tiles,
                   FunctionRef<void(int64_t, int64_t)> visit) const;

 private:
  using PerInput = std::array<int64_t, kMostChainInputs>;

  struct Axis {
    int64_t extent;
    PerInput strides;
    int64_t output_stride;
  };

  // How an input's elements for a tile lie.
  enum class Layout : uint8_t { kFlat, kSingle, kScattered };

  void AddAxis(const Axis& outer);
  Layout LayoutOf(size_t input) const;
  // Of the first element of a pass along the axis that is cut.
  PerInput Offsets(int64_t pass) const;
  // Writes out `steps` along an axis.
  void WriteOut(size_t input, size_t axis, int64_t steps, const float* source,
                float* target) const;

  size_t inputs_;
  std::vector<Axis> axes_;  // The innermost first.
  size_t cut_axis_ = 0;
  int64_t tile_steps_ = 0;
  int64_t elements_ = 1;
  int64_t tiles_ = 0;
  std::array<Layout, kMostChainInputs> layouts_ = {};
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_CHAIN_TILING_H_

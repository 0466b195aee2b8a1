// The up to three layers of a Linear, each with its weights and its output, as
// an array.

#ifndef TENON_OPS_FUSED_LINEAR_BRANCH_H_
#define TENON_OPS_FUSED_LINEAR_BRANCH_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/core/definition.h"

namespace tenon::ops {

inline constexpr size_t kMostBranches = 3;

enum class WeightFormat : uint8_t { kFloats, kIntegers, kBlocks };

inline WeightFormat FormatOf(ElementType weights) {
  if (weights == ElementType::kUint32) return WeightFormat::kBlocks;
  return weights == ElementType::kInt8 || weights == ElementType::kUint8
             ? WeightFormat::kIntegers
             : WeightFormat::kFloats;
}

template <typename Operand>
struct LinearBranch {
  std::array<Operand*, 6> all() const {
    return {w, b, w_scale, w_zero_point, y_scale, y_zero_point};
  }

  Operand* w;
  Operand* b;
  Operand* w_scale;
  Operand* w_zero_point;
  Operand* y_scale;
  Operand* y_zero_point;
};

// Of a relation's or a kernel's inputs, where one that is left out is null. Or
// of InputIds, into which it points.
template <typename Inputs>
auto BranchesOf(Inputs& in) {
  const auto at = [](auto& operand) {
    if constexpr (std::is_pointer_v<
                      std::remove_reference_t<decltype(operand)>>) {
      return operand;
    } else {
      return &operand;
    }
  };
  using Branch = LinearBranch<std::remove_pointer_t<decltype(at(in.b))>>;
  return std::array<Branch, kMostBranches>{
      Branch{at(in.w), at(in.b), at(in.w_scale), at(in.w_zero_point),
             at(in.y_scale), at(in.y_zero_point)},
      Branch{at(in.w2), at(in.b2), at(in.w2_scale), at(in.w2_zero_point),
             at(in.y2_scale), at(in.y2_zero_point)},
      Branch{at(in.w3), at(in.b3), at(in.w3_scale), at(in.w3_zero_point),
             at(in.y3_scale), at(in.y3_zero_point)}};
}

// The output of each branch, or null.
template <typename Outputs>
auto OutputsOf(Outputs& out) {
  return std::array{&out.y, out.y2, out.y3};
}

// From the extents of a branch's weights.
template <typename O, typename Extents>
auto ColumnsOf(const O& op, const Extents& w) {
  return w[op.transposed ? 0 : 1];
}

template <typename O, typename Extents>
auto DepthOf(const O& op, const Extents& w) {
  return op.depth ? *op.depth : w[op.transposed ? 1 : 0];
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_LINEAR_BRANCH_H_

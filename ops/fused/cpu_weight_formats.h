// The weight formats of Linear's CPU kernel: each reads a branch's operands for
// a primitive of ops/cpu/dense. An object is made in Create, and so keeps the
// configuration that it packs for.

#ifndef TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_
#define TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_

#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/dense/block_quantized_weights.h"
#include "ops/cpu/dense/float_weights.h"
#include "ops/cpu/dense/integer_weights.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"

namespace tenon::ops {

using TensorBranch = LinearBranch<const Tensor>;

template <typename T>
struct FloatFormat {
  static constexpr bool kPacksScales = false;

  static PackFormat Packing(const LinearOp& op) {
    return {"panels", {op.transposed}};
  }

  cpu::FloatWeights<T> Weights(const LinearOp& op, const Tensor& w) const {
    return {config, DepthOf(op, w.shape()), ColumnsOf(op, w.shape())};
  }

  void Pack(const LinearOp& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    Weights(op, *branch.w)
        .Pack(branch.w->data<T>(), op.transposed, packed, pool);
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
};

struct BlockQuantizedFormat {
  static constexpr bool kPacksScales = true;

  static PackFormat Packing(const LinearOp& op) {
    return {"blocks", {*op.bits, *op.block_size, *op.depth}};
  }

  cpu::BlockQuantizedWeights Weights(const LinearOp& op,
                                     const Tensor& w) const {
    return {config,
            {static_cast<int>(*op.bits), *op.depth, *op.block_size},
            ColumnsOf(op, w.shape())};
  }

  void Pack(const LinearOp& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    Weights(op, *branch.w)
        .Pack(*branch.w, *branch.w_scale, branch.w_zero_point, packed, pool);
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
};

struct IntegerFormat {
  static constexpr bool kPacksScales = false;

  static PackFormat Packing(const LinearOp& op) {
    return {"integers", {op.transposed, 1}};
  }

  cpu::IntegerWeights Weights(const LinearOp& op, const Tensor& w) const {
    const int64_t depth = DepthOf(op, w.shape()),
                  columns = ColumnsOf(op, w.shape());
    cpu::WeightLayout layout =
        op.transposed ? cpu::WeightLayout::OfFilters(1, columns, depth, 1)
                      : cpu::WeightLayout::OfMatrices(1, depth, columns);
    layout.config = &config;
    return {layout};
  }

  void Pack(const LinearOp& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    cpu::PackWeights(Weights(op, *branch.w).layout, Bytes(branch.w, *branch.w),
                     reinterpret_cast<int8_t*>(packed), pool);
  }

  static cpu::LayerQuantization QuantizationOf(const Call<LinearOp>& call,
                                               const TensorBranch& branch) {
    const auto scale = [](const Tensor* one) {
      return one != nullptr ? *one->data<float>() : 1;
    };
    const auto step = [](const Tensor* values) {
      return values != nullptr && values->size() > 1;
    };
    return {.input_is_signed = call.in.x.type() == ElementType::kInt8,
            .input_scale = scale(call.in.x_scale),
            .input_zero_point = ZeroPoint(call.in.x_zero_point),
            .scales = branch.w_scale->data<float>(),
            .scale_step = step(branch.w_scale),
            .zero_points = Bytes(branch.w_zero_point, *branch.w),
            .zero_point_step = step(branch.w_zero_point),
            .output_type = branch.y_zero_point != nullptr
                               ? branch.y_zero_point->type()
                               : ElementType::kFloat32,
            .output_scale = scale(branch.y_scale),
            .output_zero_point = ZeroPoint(branch.y_zero_point)};
  }

  // Those of `values`, which may be null, and have the type of `like`.
  static cpu::ByteArray Bytes(const Tensor* values, const Tensor& like) {
    return {values != nullptr ? reinterpret_cast<const uint8_t*>(values->raw())
                              : nullptr,
            like.type() == ElementType::kInt8};
  }

  static float ZeroPoint(const Tensor* one) {
    if (one == nullptr) return 0;
    return one->type() == ElementType::kInt8 ? *one->data<int8_t>()
                                             : *one->data<uint8_t>();
  }

  const cpu::IntegerGemmConfig& config = cpu::ChooseIntegerGemmConfig();
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_

// The weight formats of Linear's and TiedEmbedding's CPU kernels: each reads a
// branch's operands for a primitive of ops/cpu/dense. An object is made in
// Create, and so keeps the configuration that it packs for.

#ifndef TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_
#define TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/core/constants_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/dense/block_quantized_weights.h"
#include "ops/cpu/dense/float_weights.h"
#include "ops/cpu/dense/integer_weights.h"
#include "ops/fused/linear_branch.h"

namespace tenon::ops {

using TensorBranch = LinearBranch<const Tensor>;

template <typename T>
struct FloatFormat {
  static constexpr bool kPacksScales = false;

  static PackFormat Packing(const auto& op) {
    return {"dense layer panels", {op.transposed}};
  }

  cpu::FloatWeights<T> Weights(const auto& op,
                               const TensorBranch& branch) const {
    const Tensor& w = *branch.w;
    return {config, DepthOf(op, w.shape()), ColumnsOf(op, w.shape())};
  }

  void Pack(const auto& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    Weights(op, branch).Pack(branch.w->data<T>(), op.transposed, packed, pool);
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
};

struct BlockQuantizedFormat {
  static constexpr bool kPacksScales = true;

  static PackFormat Packing(const auto& op) {
    return {"blocks", {*op.bits, *op.block_size, *op.depth}};
  }

  cpu::BlockQuantizedWeights Weights(const auto& op,
                                     const TensorBranch& branch) const {
    const Tensor& w = *branch.w;
    bool rounds_input = false;
    if constexpr (requires { op.rounds_input; }) rounds_input = op.rounds_input;
    return {config,
            {.bits = static_cast<int>(*op.bits),
             .depth = *op.depth,
             .block_length = *op.block_size,
             .scale_type = branch.w_scale->type(),
             .zero_points = cpu::KindOf(branch.w_zero_point)},
            ColumnsOf(op, w.shape()),
            rounds_input};
  }

  void Pack(const auto& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    Weights(op, branch)
        .Pack(*branch.w, *branch.w_scale, branch.w_zero_point, packed, pool);
  }

  const cpu::GemmConfig& config = cpu::ChooseGemmConfig();
};

struct IntegerFormat {
  static constexpr bool kPacksScales = false;

  static PackFormat Packing(const auto& op) {
    return {"integers", {op.transposed, 1, 1}};
  }

  cpu::IntegerWeights Weights(const auto& op,
                              const TensorBranch& branch) const {
    const Tensor& w = *branch.w;
    const int64_t depth = DepthOf(op, w.shape()),
                  columns = ColumnsOf(op, w.shape());
    cpu::WeightLayout layout =
        op.transposed ? cpu::WeightLayout::OfFilters(1, columns, depth, 1)
                      : cpu::WeightLayout::OfMatrices(1, depth, columns);
    layout.config = &config;
    return {layout};
  }

  void Pack(const auto& op, const TensorBranch& branch, std::byte* packed,
            ThreadPool& pool) const {
    cpu::PackWeights(Weights(op, branch).layout, Bytes(branch.w, *branch.w),
                     reinterpret_cast<int8_t*>(packed), pool);
  }

  static cpu::LayerQuantization QuantizationOf(const auto& call,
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

// By the type of the weights.
template <typename W>
using CpuFormat = std::conditional_t<
    std::is_same_v<W, uint32_t>, BlockQuantizedFormat,
    std::conditional_t<std::is_integral_v<W>, IntegerFormat, FloatFormat<W>>>;

// Null unless all that the format packs is constant.
template <typename Format, typename O>
Result<Buffer> PackIfConstant(const Format& format, const Setup<O>& setup,
                              const LinearBranch<const Fact>& branch) {
  SmallVector<const Fact*> sources = {branch.w, nullptr, nullptr};
  if constexpr (Format::kPacksScales)
    sources = {branch.w, branch.w_scale, branch.w_zero_point};
  const auto constants = ConstantsOf(sources);
  if (!constants) return Buffer();
  const TensorBranch known = {.w = (*constants)[0],
                              .w_scale = (*constants)[1],
                              .w_zero_point = (*constants)[2]};
  return setup.Pack(sources, Format::Packing(setup.op),
                    format.Weights(setup.op, known).packed_bytes(),
                    [&](std::byte* packed) {
                      format.Pack(setup.op, known, packed, setup.pool);
                    });
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_WEIGHT_FORMATS_H_

// The CPU kernel of a mixture of experts. The experts that any token chose run
// in turn, each on all its tokens at once and on all threads. The weights of
// the others are not read.

#ifndef TENON_OPS_CONTRIB_CPU_EXPERTS_H_
#define TENON_OPS_CONTRIB_CPU_EXPERTS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/contrib/expert_layers.h"
#include "ops/core/constants_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/experts/expert_activation.h"
#include "ops/cpu/experts/router.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

template <typename O>
cpu::ExpertActivation ExpertActivationOf(const O& op) {
  using Function = cpu::ExpertActivation::Function;
  switch (op.activation_type) {
    case O::ActivationType::kIdentity:
      return {Function::kIdentity};
    case O::ActivationType::kRelu:
      return {Function::kRelu};
    case O::ActivationType::kRelu2:
      return {Function::kSquaredRelu};
    case O::ActivationType::kGelu:
    case O::ActivationType::kGeglu:
      return {Function::kGeluTanh};
    case O::ActivationType::kSilu:
      return {Function::kSwish};
    case O::ActivationType::kSwiglu:
      break;
  }
  cpu::ExpertActivation swiglu = {
      .function = Function::kSwish,
      .alpha = op.activation_alpha,
      .beta = op.activation_beta,
      .limits_result = op.swiglu_limit_after_activation};
  if (op.swiglu_limit) swiglu.limit = *op.swiglu_limit;
  return swiglu;
}

template <typename O>
cpu::Router RouterOf(const Call<O>& call) {
  const Tensor& logits = call.in.router_probs;
  cpu::Router router = {.tokens = logits.shape()[0],
                        .experts = logits.shape()[1],
                        .k = call.op.k,
                        .logits = logits.data<float>(),
                        .normalizes = call.op.normalize_routing_weights,
                        .sparse_mixer = call.op.use_sparse_mixer};
  if constexpr (requires { call.in.router_weights; }) {
    router.weights = DataOrNull<float>(call.in.router_weights);
    // ONNX Runtime's QMoE always takes the softmax of the chosen logits alone.
    if (router.weights == nullptr) router.normalizes = true;
  }
  return router;
}

// One layer of all the experts. Constant weights are packed once, and others
// into scratch space when their expert runs.
//
// `Format::Weights` describes an expert's matrix to ops/cpu/dense, and
// `Format::Pack` packs it. `Format::kRounds` says whether such weights round
// their input, and `Format::Inspect`, if any, sees constant ones first.
template <typename O, typename Format>
class ExpertGemm {
 public:
  Status Create(const Setup<O>& setup, const ExpertLayer<Fact>& facts) {
    if (facts.weights == nullptr) return Ok();
    const SmallVector<const Fact*> sources = {facts.weights, facts.scales,
                                              facts.zero_points};
    const auto constants = ConstantsOf(sources);
    if (!constants) return Ok();
    const ExpertLayer<Tensor> layer = {.weights = (*constants)[0],
                                       .scales = (*constants)[1],
                                       .zero_points = (*constants)[2],
                                       .bits = facts.bits};
    if constexpr (requires { format_.Inspect(layer); }) format_.Inspect(layer);
    const int64_t experts = layer.weights->shape()[0];
    const uint64_t bytes = ExpertBytes(setup.op, layer);
    const auto fill = [&](std::byte* packed) {
      for (int64_t i = 0; i < experts; ++i)
        format_.Pack(setup.op, layer, i, packed + i * bytes, setup.pool);
    };
    TENON_ASSIGN(packed_, setup.Pack(sources, Format::Packing(setup.op, layer),
                                     experts * bytes, fill));
    return Ok();
  }

  // Enough for Run with any number of rows up to `most_rows`.
  uint64_t ScratchBytes(const Call<O>& call, const ExpertLayer<Tensor>& layer,
                        int64_t most_rows) const {
    uint64_t bytes = 0;
    for (int64_t rows = 1; rows <= most_rows; ++rows) {
      const cpu::DenseInput input = InputOf(layer, nullptr, rows);
      bytes = std::max(bytes, RoundedBytes(call.op, layer, input) +
                                  PlanOf(call, layer, input).scratch_bytes());
    }
    return bytes + (packed_ ? 0 : ExpertBytes(call.op, layer));
  }

  // y = x @ weights[expert] + bias[expert]
  void Run(const Call<O>& call, const ExpertLayer<Tensor>& layer,
           int64_t expert, const float* x, int64_t rows, float* y,
           std::byte* scratch) const {
    const uint64_t bytes = ExpertBytes(call.op, layer);
    std::byte* const packed =
        packed_ ? packed_.get() + expert * bytes : scratch;
    if (!packed_) {
      format_.Pack(call.op, layer, expert, packed, call.pool);
      scratch += bytes;
    }
    const auto weights = format_.Weights(call.op, layer);
    cpu::DenseInput input = InputOf(layer, x, rows);
    if constexpr (Format::kRounds) {
      weights.Round(input, scratch, call.pool);
      scratch += RoundedBytes(call.op, layer, input);
    }
    const int64_t columns = layer.weights->shape()[1];
    cpu::DenseOutput output = {reinterpret_cast<std::byte*>(y), sizeof(float),
                               columns};
    if (layer.bias != nullptr)
      output.epilogue.bias = layer.bias->data<float>() + expert * columns;
    const auto multiply = [&](size_t /*output*/, const cpu::DenseTile& tile,
                              std::byte* own_scratch) {
      weights.Multiply(packed, input, tile, own_scratch);
    };
    PlanOf(call, layer, input).Run({&output, 1}, multiply, scratch, call.pool);
  }

 private:
  uint64_t ExpertBytes(const O& op, const ExpertLayer<Tensor>& layer) const {
    return RoundUp(format_.Weights(op, layer).packed_bytes(), kAlignment);
  }

  uint64_t RoundedBytes(const O& op, const ExpertLayer<Tensor>& layer,
                        const cpu::DenseInput& input) const {
    if constexpr (Format::kRounds)
      return RoundUp(format_.Weights(op, layer).RoundedBytes(input),
                     kAlignment);
    return 0;
  }

  static cpu::DenseInput InputOf(const ExpertLayer<Tensor>& layer,
                                 const float* x, int64_t rows) {
    const int64_t depth =
        layer.weights->shape()[2] * layer.weights_per_element();
    return {rows, depth, {{reinterpret_cast<const std::byte*>(x), depth}}};
  }

  cpu::DensePlan PlanOf(const Call<O>& call, const ExpertLayer<Tensor>& layer,
                        const cpu::DenseInput& input) const {
    return {input.rows, input.depth, /*gated_columns=*/0,
            format_.Weights(call.op, layer).Tiling(input), call.pool.threads()};
  }

  Format format_;
  Buffer packed_;
};

template <typename O, typename Format>
class ExpertsCpu {
 public:
  struct Plan {
    int64_t hidden;
    int64_t inner;
    ScratchArray<cpu::Route> routes;
    ScratchArray<cpu::Route> grouped;
    ScratchArray<int64_t> ends;
    // An expert's tokens, and then its results.
    ScratchArray<float> tokens;
    // The results of fc1, and after them those of fc3.
    ScratchArray<float> projected;
    ScratchArray<float> activated;
    ScratchArray<std::byte> gemm;
    uint64_t scratch_bytes;
  };

  Status Create(const Setup<O>& setup) {
    const auto layers = ExpertLayersOf<Fact>(setup.op, setup.in);
    for (size_t i = 0; i < layers.size(); ++i)
      TENON_TRY(gemms_[i].Create(setup, layers[i]));
    return Ok();
  }

  Result<Plan> Reshape(const Call<O>& call) const {
    const auto layers = ExpertLayersOf<Tensor>(call.op, call.in);
    const Shape& logits = call.in.router_probs.shape();
    const int64_t rows = std::min(logits[0], kMostRows);
    Plan plan = {.hidden = call.in.input.shape().back(),
                 .inner = layers[kFc1].weights->shape()[1] /
                          (HasFusedGate(call.op) ? 2 : 1)};
    ScratchLayout scratch;
    const uint64_t route_bytes = logits[0] * call.op.k * sizeof(cpu::Route);
    plan.routes = {scratch.AddBytes(route_bytes).offset};
    plan.grouped = {scratch.AddBytes(route_bytes).offset};
    TENON_ASSIGN(plan.ends, scratch.Add<int64_t>({logits[1]}));
    TENON_ASSIGN(plan.tokens, scratch.Add<float>({rows, plan.hidden}));
    TENON_ASSIGN(plan.projected, scratch.Add<float>({2, rows, plan.inner}));
    TENON_ASSIGN(plan.activated, scratch.Add<float>({rows, plan.inner}));
    uint64_t gemm_bytes = 0;
    for (size_t i = 0; i < layers.size() && layers[i].weights != nullptr; ++i)
      gemm_bytes =
          std::max(gemm_bytes, gemms_[i].ScratchBytes(call, layers[i], rows));
    plan.gemm = scratch.AddBytes(gemm_bytes);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<O>& call, const Plan& plan) const {
    const cpu::Router router = RouterOf(call);
    cpu::Route* const grouped = plan.grouped.In(call.scratch);
    int64_t* const ends = plan.ends.In(call.scratch);
    router.Choose(plan.routes.In(call.scratch), call.pool);
    router.Group(plan.routes.In(call.scratch), grouped, ends);
    Tensor& output = call.out.output;
    std::fill_n(output.mutable_data<float>(), output.size(), 0);
    int64_t first = 0;
    for (const int64_t end : std::span(ends, router.experts)) {
      while (first < end) {
        const int64_t rows = std::min(end - first, kMostRows);
        AddExpert(call, plan, std::span(grouped + first, rows));
        first += rows;
      }
    }
    return Ok();
  }

 private:
  // Bounds the scratch space of a long prompt. So many rows hide the time that
  // it takes to read an expert's weights.
  static constexpr int64_t kMostRows = 256;

  // Adds the weighted results of one expert to the output.
  void AddExpert(const Call<O>& call, const Plan& plan,
                 std::span<const cpu::Route> routes) const {
    const auto layers = ExpertLayersOf<Tensor>(call.op, call.in);
    const int64_t rows = std::ssize(routes), hidden = plan.hidden;
    const Tensor& input = call.in.input;
    Tensor& output = call.out.output;
    float* const tokens = plan.tokens.In(call.scratch);
    float* const projected = plan.projected.In(call.scratch);
    const auto multiply = [&](size_t i, const float* x, float* y) {
      gemms_[i].Run(call, layers[i], routes[0].expert, x, rows, y,
                    plan.gemm.In(call.scratch));
    };
    ForEachRow(call, rows, hidden, [&](int64_t i) {
      std::copy_n(input.data<float>() + routes[i].token * hidden, hidden,
                  tokens + i * hidden);
    });
    multiply(kFc1, tokens, projected);
    if (layers[kFc3].weights != nullptr)
      multiply(kFc3, tokens, projected + rows * plan.inner);
    Activate(call, plan, rows);
    multiply(kFc2, plan.activated.In(call.scratch), tokens);
    ForEachRow(call, rows, hidden, [&](int64_t i) {
      float* const sum =
          output.mutable_data<float>() + routes[i].token * hidden;
      const float weight = routes[i].weight;
      for (int64_t j = 0; j < hidden; ++j)
        sum[j] += weight * tokens[i * hidden + j];
    });
  }

  static void Activate(const Call<O>& call, const Plan& plan, int64_t rows) {
    const cpu::ExpertActivation activation = ExpertActivationOf(call.op);
    const int64_t inner = plan.inner;
    const bool is_fused = HasFusedGate(call.op);
    const bool is_interleaved = is_fused && call.op.swiglu_fusion == 1;
    ForEachRow(call, rows, 4 * inner, [&](int64_t i) {
      const float* const x =
          plan.projected.In(call.scratch) + i * inner * (is_fused ? 2 : 1);
      const float* up = nullptr;
      if (is_fused) up = x + (is_interleaved ? 1 : inner);
      if (call.in.fc3_experts_weights != nullptr) up = x + rows * inner;
      activation.Apply(x, up, is_interleaved ? 2 : 1, inner,
                       plan.activated.In(call.scratch) + i * inner);
    });
  }

  template <typename Task>
  static void ForEachRow(const Call<O>& call, int64_t rows, int64_t cost,
                         const Task& task) {
    call.pool.ForEachRange(rows, GrainFor(cost),
                           [&](int64_t begin, int64_t end) {
                             for (int64_t i = begin; i < end; ++i) task(i);
                           });
  }

  ExpertGemm<O, Format> gemms_[3];
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_CPU_EXPERTS_H_

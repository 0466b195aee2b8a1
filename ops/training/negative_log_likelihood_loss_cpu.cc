#include <cstdint>
#include <functional>

#include "ops/core/kernel.h"
#include "ops/cpu/reduce/reduction.h"
#include "ops/training/negative_log_likelihood_loss_op.h"

namespace tenon::ops {
namespace {

using LossCall = Call<NegativeLogLikelihoodLossOp>;

// Of one sample, or summed over several.
struct Loss {
  friend Loss operator+(Loss a, Loss b) {
    return {a.weighted + b.weighted, a.weight + b.weight};
  }

  double weighted;
  double weight;
};

int64_t TargetOf(const LossCall& call, int64_t sample) {
  const Tensor& target = call.in.target;
  return target.type() == ElementType::kInt32 ? target.data<int32_t>()[sample]
                                              : target.data<int64_t>()[sample];
}

Status CheckTargets(const LossCall& call) {
  const int64_t classes = call.in.input.shape()[1];
  const int64_t samples = call.in.target.size();
  for (int64_t sample = 0; sample < samples; ++sample) {
    const int64_t target = TargetOf(call, sample);
    if ((target < 0 || target >= classes) && target != call.op.ignore_index) {
      return Invalid("label ", target, " is out of range for ", classes,
                     " classes");
    }
  }
  return Ok();
}

// Calls `visit(sample, loss)` for the samples in [begin, end), of which there
// is at least one.
template <typename T, typename Visit>
void ForEachLoss(const LossCall& call, int64_t begin, int64_t end,
                 Visit visit) {
  const AxisSplit shape = SplitAt(call.in.input.shape(), 1);
  const T* weights = DataOrNull<T>(call.in.weight);
  const int64_t item_size = shape.extent * shape.inner;
  const T* item = call.in.input.data<T>() + begin / shape.inner * item_size;
  int64_t position = begin % shape.inner;
  for (int64_t sample = begin; sample < end; ++sample) {
    const int64_t target = TargetOf(call, sample);
    Loss loss = {};
    if (target != call.op.ignore_index) {
      loss.weight = weights != nullptr ? weights[target] : 1;
      loss.weighted = -item[target * shape.inner + position] * loss.weight;
    }
    visit(sample, loss);
    if (++position == shape.inner) {
      position = 0;
      item += item_size;
    }
  }
}

}  // namespace

template <typename T>
struct NegativeLogLikelihoodLossCpu {
  using Plan = cpu::Reduction;

  Result<Plan> Reshape(const LossCall& call) const {
    return Plan(Shape{call.in.target.size()}, Shape{0});
  }

  Status Run(const LossCall& call, const Plan& plan) const {
    using Reduction = NegativeLogLikelihoodLossOp::Reduction;
    TENON_TRY(CheckTargets(call));
    T* output = call.out.loss.mutable_data<T>();
    if (call.op.reduction == Reduction::kNone) {
      const auto write = [&](int64_t begin, int64_t end) {
        ForEachLoss<T>(call, begin, end, [&](int64_t sample, Loss loss) {
          output[sample] = static_cast<T>(loss.weighted);
        });
      };
      call.pool.ForEachRange(plan.terms(), cpu::kCostlyGrain, write);
      return Ok();
    }
    const auto fold = [&](const cpu::Slab& slab, Loss* partial) {
      Loss sum = {};
      ForEachLoss<T>(call, slab.first_term, slab.first_term + slab.terms,
                     [&](int64_t /*sample*/, Loss loss) { sum = sum + loss; });
      *partial = sum;
    };
    const bool is_mean = call.op.reduction == Reduction::kMean;
    plan.Run<Loss>(
        output, call.pool, Loss{}, fold, std::plus<Loss>(),
        [is_mean](Loss sum) {
          return static_cast<T>(sum.weighted / (is_mean ? sum.weight : 1));
        });
    return Ok();
  }
};

}  // namespace tenon::ops

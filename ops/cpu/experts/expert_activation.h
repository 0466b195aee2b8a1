// An expert's activation, plain or with a gate as in SwiGLU:
//
//   y = function(min(x, limit)) * (clamp(up, -limit, limit) + beta)

#ifndef TENON_OPS_CPU_EXPERTS_EXPERT_ACTIVATION_H_
#define TENON_OPS_CPU_EXPERTS_EXPERT_ACTIVATION_H_

#include <cstdint>
#include <limits>

namespace tenon::cpu {

struct ExpertActivation {
  enum class Function : uint8_t {
    kIdentity,
    kRelu,
    kSquaredRelu,
    kGeluTanh,
    kSwish,
  };

  // Writes `count` elements. Without a gate, `up` is null. It and `x` have a
  // `step` of 2 if they are interleaved, and otherwise of 1.
  void Apply(const float* x, const float* up, int64_t step, int64_t count,
             float* y) const;

  Function function;
  float alpha = 1;  // Swish is x * sigmoid(alpha * x).
  float beta = 0;
  float limit = std::numeric_limits<float>::infinity();
  // The limit is on the function's result rather than on x.
  bool limits_result = false;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_EXPERTS_EXPERT_ACTIVATION_H_

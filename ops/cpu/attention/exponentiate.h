// Softmax without its division, which attention does on the far shorter result.

#ifndef TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_
#define TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

#include <cstdint>

namespace tenon::cpu {

template <typename T>
struct Exponentials {
  T top;
  // NaN if the softmax is.
  T sum;
};

// Adds `bias`, unless it is null, and then turns each score into
// exp(score - top), where `top` is the largest. `count` is positive.
Exponentials<float> Exponentiate(float* scores, const float* bias,
                                 int64_t count);
Exponentials<double> Exponentiate(double* scores, const double* bias,
                                  int64_t count);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

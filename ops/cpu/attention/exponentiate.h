// Softmax without its division, which attention does on the far shorter result.

#ifndef TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_
#define TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

#include <cstdint>

namespace tenon::cpu {

template <typename T>
struct Exponentials {
  T top;
  // Zero if every score is -inf, and otherwise NaN if the softmax is.
  T sum;
};

// Adds `bias`, unless it is null, and then turns each score into
// exp(score - top), where `top` is the largest, or 0 if that is -inf. A bias no
// greater than `hiding` makes any score -inf; a `hiding` of NaN lets none do
// so. `count` is positive.
Exponentials<float> Exponentiate(float* scores, const float* bias, float hiding,
                                 int64_t count);
Exponentials<double> Exponentiate(double* scores, const double* bias,
                                  double hiding, int64_t count);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

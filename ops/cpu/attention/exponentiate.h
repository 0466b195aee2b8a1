// The steps from a row of scores to its weights. The softmax's division is a
// step of its own, since attention does that on the far shorter result.

#ifndef TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_
#define TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

#include <cstdint>

namespace tenon::cpu {

// Each score becomes cap * tanh(score / cap).
void Softcap(float* scores, float cap, int64_t count);
void Softcap(double* scores, double cap, int64_t count);

// A bias no greater than `hiding` makes any score -inf; a `hiding` of NaN lets
// none do so.
void AddBias(float* scores, const float* bias, float hiding, int64_t count);
void AddBias(double* scores, const double* bias, double hiding, int64_t count);

template <typename T>
struct Exponentials {
  T top;
  // Zero if every score is -inf, and otherwise NaN if the softmax is.
  T sum;
};

// Turns each score into exp(score - top), where `top` is the largest, or 0 if
// that is -inf. `count` is positive. The sum is accurate for a chunk of keys.
Exponentials<float> Exponentiate(float* scores, int64_t count);
Exponentials<double> Exponentiate(double* scores, int64_t count);

// `y` may be `x`.
void Scale(const float* x, float factor, int64_t count, float* y);
void Scale(const double* x, double factor, int64_t count, double* y);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_EXPONENTIATE_H_

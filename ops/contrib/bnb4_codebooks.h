// The values of MatMulBnb4's codes, for each `quant_type`.

#ifndef TENON_OPS_CONTRIB_BNB4_CODEBOOKS_H_
#define TENON_OPS_CONTRIB_BNB4_CODEBOOKS_H_

namespace tenon::ops {

struct Bnb4Codebooks {
  float values[2][16];
};

inline constexpr Bnb4Codebooks kBnb4Codebooks = {
    {{0, 1.f / 192, 2.f / 3, 1, 1.f / 3, 0.5f, 1.f / 6, 0.25f, -0.f, -1.f / 192,
      -2.f / 3, -1, -1.f / 3, -0.5f, -1.f / 6, -0.25f},
     // Quantiles of the normal distribution.
     {-1, -0.6961928f, -0.52507305f, -0.3949175f, -0.28444138f, -0.18477343f,
      -0.091050036f, 0, 0.0795803f, 0.1609302f, 0.2461123f, 0.33791524f,
      0.44070983f, 0.562617f, 0.72295684f, 1}}};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_BNB4_CODEBOOKS_H_

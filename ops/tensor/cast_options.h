// Cast's attributes, as conversions take them.

#ifndef TENON_OPS_TENSOR_CAST_OPTIONS_H_
#define TENON_OPS_TENSOR_CAST_OPTIONS_H_

#include "ops/shared/cast_rules.h"
#include "ops/tensor/cast_op.h"

namespace tenon::ops {

inline ConvertOptions OptionsOf(const CastOp& op) {
  using enum CastOp::RoundMode;
  return {.saturate = op.saturate,
          .round_mode = op.round_mode == kUp     ? RoundMode::kUp
                        : op.round_mode == kDown ? RoundMode::kDown
                                                 : RoundMode::kNearest};
}

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_CAST_OPTIONS_H_

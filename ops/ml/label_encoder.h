// LabelEncoder's table, whichever attributes hold it.

#ifndef TENON_OPS_ML_LABEL_ENCODER_H_
#define TENON_OPS_ML_LABEL_ENCODER_H_

#include "ops/ml/label_encoder_op.h"

namespace tenon::ops {

// Its strings refer to the op's.
struct LabelTable {
  static Result<LabelTable> Of(const LabelEncoderOp& op);

  Tensor keys;
  Tensor values;
  Tensor fallback;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_LABEL_ENCODER_H_

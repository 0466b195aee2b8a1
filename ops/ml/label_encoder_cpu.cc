#include "ops/core/kernel.h"
#include "ops/cpu/lookup/key_index.h"
#include "ops/ml/label_encoder.h"
#include "ops/ml/label_encoder_op.h"

namespace tenon::ops {

class LabelEncoderCpu {
 public:
  Status Create(const Setup<LabelEncoderOp>& setup) {
    TENON_ASSIGN(table_, LabelTable::Of(setup.op));
    index_ = cpu::KeyIndex(table_.keys);
    return Ok();
  }

  Status Run(const Call<LabelEncoderOp>& call) const {
    index_.Translate(call.in.x, table_.values, table_.fallback, call.out.y,
                     call.pool);
    return Ok();
  }

 private:
  LabelTable table_;
  cpu::KeyIndex index_;
};

}  // namespace tenon::ops

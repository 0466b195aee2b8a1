#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/ml/zip_map_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

class ZipMapCpu {
 public:
  Status Create(const Setup<ZipMapOp>& setup) {
    labels_ =
        Vocabulary{setup.op.classlabels_int64s, setup.op.classlabels_strings}
            .ToTensor();
    return Ok();
  }

  Status Run(const Call<ZipMapOp>& call) const {
    const int64_t width = labels_.size();
    std::vector<Value> maps(call.in.x.size() / width);
    const float* row = call.in.x.data<float>();
    for (Value& map : maps) {
      // The executor copies what is borrowed.
      map = Value::Map(labels_,
                       Tensor::Borrow(ElementType::kFloat32, {width}, row));
      row += width;
    }
    call.out.z = Value::Sequence(std::move(maps));
    return Ok();
  }

 private:
  Tensor labels_;
};

}  // namespace tenon::ops

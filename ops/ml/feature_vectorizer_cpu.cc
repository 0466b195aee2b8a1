#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/ml/feature_vectorizer_op.h"

namespace tenon::ops {

struct FeatureVectorizerCpu {
  Status Run(const Call<FeatureVectorizerOp>& call) const {
    const int64_t rows = call.out.y.shape()[0];
    const int64_t columns = call.out.y.shape()[1];
    const std::vector<int64_t>& widths = call.op.inputdimensions;
    float* first_row = call.out.y.mutable_data<float>();
    for (size_t i = 0; i < call.in.x.size(); ++i) {
      const Tensor& x = call.in.x[i];
      const int64_t own = x.size() / rows;
      const int64_t width = widths.empty() ? own : widths[i];
      const int64_t taken = std::min(own, width);
      const size_t row_bytes = own * SizeOf(x.type());
      call.pool.ForEachRange(
          rows, GrainFor(width), [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row) {
              float* y = first_row + row * columns;
              cpu::Convert(x.type(), x.raw() + row * row_bytes,
                           ElementType::kFloat32, y, taken);
              std::fill(y + taken, y + width, 0);
            }
          });
      first_row += width;
    }
    return Ok();
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/lookup/key_index.h"
#include "ops/ml/one_hot_encoder_op.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {

template <typename T>
class OneHotEncoderCpu {
 public:
  Status Create(const Setup<OneHotEncoderOp>& setup) {
    index_ = cpu::KeyIndex(
        Vocabulary{setup.op.cats_int64s, setup.op.cats_strings}.ToTensor());
    return Ok();
  }

  Status Run(const Call<OneHotEncoderOp>& call) const {
    const Tensor& x = call.in.x;
    for (int64_t i = 0; !call.op.zeros && i < x.size(); ++i) {
      if (Category(x, i) != cpu::KeyIndex::kAbsent) continue;
      return Invalid(x.data<T>()[i], " is not a category, and `zeros` is 0");
    }
    const int64_t width = call.out.y.shape().back();
    float* y = call.out.y.mutable_data<float>();
    call.pool.ForEachRange(x.size(), GrainFor(cpu::KeyIndex::kCost + width),
                           [&](int64_t begin, int64_t end) {
                             std::fill(y + begin * width, y + end * width, 0);
                             for (int64_t i = begin; i < end; ++i) {
                               const int64_t category = Category(x, i);
                               if (category != cpu::KeyIndex::kAbsent)
                                 y[i * width + category] = 1;
                             }
                           });
    return Ok();
  }

 private:
  int64_t Category(const Tensor& x, int64_t i) const {
    if constexpr (std::is_floating_point_v<T>) {
      const T number = x.data<T>()[i];
      const bool fits = number >= -0x1p63 && number < 0x1p63;
      return fits ? index_.Find(static_cast<int64_t>(number))
                  : cpu::KeyIndex::kAbsent;
    } else {
      return index_.Find(x, i);
    }
  }

  cpu::KeyIndex index_;
};

}  // namespace tenon::ops

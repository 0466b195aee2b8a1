#include <algorithm>
#include <span>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/index/non_zero_op.h"

namespace tenon::ops {

class NonZeroCpu {
 public:
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<NonZeroOp>& call) const {
    return Plan{ArrayBytes<bool>(call.in.x.size())};
  }

  Status Run(const Call<NonZeroOp>& call, const Plan& plan) const {
    const Tensor& x = call.in.x;
    auto* marks = reinterpret_cast<bool*>(call.scratch);
    Mark(x, marks, call.pool);
    const int64_t count = std::count(marks, marks + x.size(), true);
    TENON_ASSIGN(call.out.y, Tensor::Allocate(ElementType::kInt64,
                                              {std::ssize(x.shape()), count}));
    if (call.out.y.size() > 0) {
      ListMarked(marks, x.shape(), count, call.out.y.mutable_data<int64_t>());
    }
    return Ok();
  }

 private:
  static void Mark(const Tensor& x, bool* marks, ThreadPool& pool) {
    const auto has_a_part = [](auto z) {
      return z.real != 0 || z.imaginary != 0;
    };
    if (x.type() == ElementType::kString) {
      std::ranges::transform(x.values<std::string_view>(), marks,
                             [](auto text) { return !text.empty(); });
    } else if (x.type() == ElementType::kComplex64) {
      std::ranges::transform(x.values<Complex<float>>(), marks, has_a_part);
    } else if (x.type() == ElementType::kComplex128) {
      std::ranges::transform(x.values<Complex<double>>(), marks, has_a_part);
    } else {
      cpu::Convert(x.type(), x.raw(), ElementType::kBool, marks, x.size(), {},
                   pool);
    }
  }

  // The marks of one row differ only in their last coordinate, so the others
  // are written in runs.
  static void ListMarked(const bool* marks, const Shape& shape, int64_t count,
                         int64_t* coordinates) {
    const size_t last = shape.size() - 1;
    const int64_t width = shape[last];
    int64_t* columns = coordinates + last * count;
    Shape row(last, 0);
    for (int64_t found = 0; found < count; marks += width) {
      const int64_t before = found;
      for (int64_t column = 0; column < width && found < count; ++column) {
        columns[found] = column;
        found += marks[column] ? 1 : 0;
      }
      for (size_t axis = 0; axis < last; ++axis) {
        std::fill_n(coordinates + axis * count + before, found - before,
                    row[axis]);
      }
      for (size_t axis = last; axis-- > 0;) {
        if (++row[axis] < shape[axis]) break;
        row[axis] = 0;
      }
    }
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string_view>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/ml/cast_map.h"
#include "ops/ml/cast_map_op.h"
#include "ops/tensor/number_text.h"

namespace tenon::ops {
namespace {

Status CastElement(const Tensor& values, int64_t i, Tensor& y, int64_t column,
                   KernelServices& services) {
  const size_t size = SizeOf(y.type());
  std::byte* target = y.mutable_raw() + column * size;
  if (values.type() == y.type()) {
    std::memcpy(target, values.raw() + i * size, size);
  } else if (values.type() == ElementType::kString) {
    return ParseNumber(values.data<std::string_view>()[i], y.type(), {},
                       target);
  } else if (y.type() == ElementType::kString) {
    char text[48];  // A float32 has at most 39 digits before the point.
    const char* end =
        std::to_chars(text, std::end(text), values.data<float>()[i],
                      std::chars_format::fixed, 6)
            .ptr;
    y.mutable_data<std::string_view>()[column] =
        services.KeepString({text, end});
  } else {
    cpu::Convert(values.type(), values.data<float>() + i, y.type(), target, 1);
  }
  return Ok();
}

}  // namespace

struct CastMapCpu {
  Status Run(const Call<CastMapOp>& call) const {
    const auto keys = call.in.x.items()[0].tensor().values<int64_t>();
    const Tensor& values = call.in.x.items()[1].tensor();
    const bool sparse = call.op.map_form == CastMapOp::MapForm::kSparse;
    const int64_t width = sparse ? call.op.max_map : std::ssize(keys);
    TENON_ASSIGN(Tensor y, Tensor::Allocate(TargetType(call.op), {1, width}));
    if (y.type() == ElementType::kString) {
      std::fill_n(y.mutable_data<std::string_view>(), width, "0.f");
    } else {
      std::fill_n(y.mutable_raw(), y.bytes(), std::byte{0});
    }

    std::vector<int64_t> sorted(keys.begin(), keys.end());
    std::ranges::sort(sorted);
    for (int64_t i = 0; i < std::ssize(keys); ++i) {
      const int64_t column =
          sparse ? keys[i]
                 : std::ranges::lower_bound(sorted, keys[i]) - sorted.begin();
      if (column < 0 || column >= width) {
        return Invalid("key ", keys[i], " is out of range for `max_map` ",
                       width);
      }
      TENON_TRY(CastElement(values, i, y, column, call.services));
    }
    call.out.y = y;
    return Ok();
  }
};

}  // namespace tenon::ops

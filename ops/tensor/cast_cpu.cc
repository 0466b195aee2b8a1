#include <string_view>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/copy/dense_copy.h"
#include "ops/tensor/cast_op.h"
#include "ops/tensor/cast_options.h"
#include "ops/tensor/number_text.h"

namespace tenon::ops {

struct CastToNumbers {
  Status Run(const Call<CastOp>& call) const {
    const Tensor& input = call.in.input;
    Tensor& output = call.out.output;
    if (input.type() == output.type()) {
      cpu::DenseCopy(input.raw(), output.mutable_raw(), input.bytes(),
                     call.pool);
    } else if (input.type() == ElementType::kString) {
      std::byte* element = output.mutable_raw();
      for (const std::string_view text : input.values<std::string_view>()) {
        TENON_TRY(
            ParseNumber(text, output.type(), OptionsOf(call.op), element));
        element += SizeOf(output.type());
      }
    } else {
      cpu::Convert(input.type(), input.raw(), output.type(),
                   output.mutable_raw(), input.size(), OptionsOf(call.op),
                   call.pool);
    }
    return Ok();
  }
};

// A kernel of its own, since printing floats takes 140 KB of tables.
struct CastToStrings {
  Status Run(const Call<CastOp>& call) const {
    const Tensor& input = call.in.input;
    auto* texts = call.out.output.mutable_data<std::string_view>();
    for (int64_t i = 0; i < input.size(); ++i) {
      texts[i] =
          input.type() == ElementType::kString
              ? input.data<std::string_view>()[i]
              : call.services.KeepString(PrintNumber(
                    input.type(), input.raw() + i * SizeOf(input.type())));
    }
    return Ok();
  }
};

template <typename T>
using CastCpu = std::conditional_t<std::is_same_v<T, std::string_view>,
                                   CastToStrings, CastToNumbers>;

}  // namespace tenon::ops

#include <re2/re2.h>

#include <optional>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/text/regex_full_match_op.h"

namespace tenon::ops {

class RegexFullMatchCpu {
 public:
  Status Create(const Setup<RegexFullMatchOp>& setup) {
    regex_.emplace(setup.op.pattern, RE2::Quiet);
    if (regex_->ok()) return Ok();
    return Invalid("`pattern` is not in the syntax of RE2: ", regex_->error());
  }

  Status Run(const Call<RegexFullMatchOp>& call) const {
    cpu::Map(
        call.in.x.data<std::string_view>(), call.out.y.mutable_data<bool>(),
        call.in.x.size(), call.pool,
        [&](std::string_view text) { return RE2::FullMatch(text, *regex_); });
    return Ok();
  }

 private:
  std::optional<RE2> regex_;
};

}  // namespace tenon::ops

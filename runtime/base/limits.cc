#include "runtime/base/limits.h"

#include <utility>
#include <vector>

namespace tenon {
namespace {

struct Field {
  std::string_view name;
  int64_t Limits::* member;
  int64_t most = INT64_MAX;
};

constexpr Field kFields[] = {
    // Each level takes stack.
    {"nesting", &Limits::nesting, 256},
    {"rank", &Limits::rank},
    // The graph numbers its nodes and values in 32 bits.
    {"nodes", &Limits::nodes, 100'000'000},
    {"constant_bytes", &Limits::constant_bytes},
    {"run_bytes", &Limits::run_bytes},
    {"run_milliseconds", &Limits::run_milliseconds},
};

}  // namespace

Status SetLimit(Limits& limits, std::string_view name, int64_t value) {
  std::vector<std::string_view> names;
  for (const Field& field : kFields) {
    names.push_back(field.name);
    if (field.name != name) continue;
    if (value < 0 || value > field.most)
      return Invalid("the limit `", name, "` must be from 0 to ", field.most,
                     ", not ", value);
    limits.*field.member = value;
    return Ok();
  }
  return Invalid("there is no limit `", name, "`; the limits are ",
                 StrJoin(names, ", "));
}

Status CheckLimits(const Limits& limits) {
  Limits copy;
  for (const Field& field : kFields)
    TENON_TRY(SetLimit(copy, field.name, limits.*field.member));
  return Ok();
}

Status PastLimit(StatusCode code, std::string_view what, const char* name,
                 int64_t limit) {
  return MakeError(code, {what, ", past the limit `", name, "` of ", limit});
}

Status CheckRankLimit(size_t rank, const Limits& limits) {
  if (std::cmp_less_equal(rank, limits.rank)) return Ok();
  return PastLimit(StatusCode::kInvalid, StrCat("a tensor has rank ", rank),
                   "rank", limits.rank);
}

}  // namespace tenon

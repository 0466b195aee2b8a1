// What a graph is being prepared for.

#ifndef TENON_FRONTEND_LOWER_TARGET_H_
#define TENON_FRONTEND_LOWER_TARGET_H_

#include <string_view>

#include "ops/core/op_table.h"

namespace tenon::lower {

inline constexpr std::string_view kHostBackend = "cpu";

struct Target {
  // An optional pass asks before it emits an operator, and skips what is
  // absent.
  template <OpClass... Ops>
  bool Runs() const {
    return (table.Runs<Ops>(backend) && ...);
  }

  OpTable table;
  std::string_view backend = kHostBackend;
};

}  // namespace tenon::lower

#endif  // TENON_FRONTEND_LOWER_TARGET_H_

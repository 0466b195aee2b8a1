// C++ identifiers for a model's names.

#ifndef TENON_TOOLS_COMPILE_IDENTIFIERS_H_
#define TENON_TOOLS_COMPILE_IDENTIFIERS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/value_info.h"

namespace tenon::compile {

// The name's ASCII letters and digits, in snake case. `kind`, such as "input",
// goes in front if they do not start with a letter, and "_" after a reserved
// word.
std::string Identifier(std::string_view name, std::string_view kind);

// One each. A name that is an identifier keeps it, and others that would
// collide end in _2, _3 and so on.
std::vector<std::string> DistinctIdentifiers(std::span<const ValueInfo> infos,
                                             std::string_view kind);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_IDENTIFIERS_H_

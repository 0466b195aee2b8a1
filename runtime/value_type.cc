#include "runtime/value_type.h"

#include "runtime/base/text.h"

namespace tenon {

void AppendTo(std::string& out, const ValueType& type) {
  std::string text(Name(type.element));
  if (type.is_map()) text = StrCat("map(", type.map_key, ",", text, ")");
  if (type.sequence) text = StrCat("sequence(", text, ")");
  if (type.optional) text = StrCat("optional(", text, ")");
  out += text;
}

}  // namespace tenon

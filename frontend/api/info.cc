#include "tenon/info.h"

#include "runtime/text.h"

namespace tenon {

void AppendTo(std::string& out, const ValueInfo& info) {
  AppendTo(out, info.type);
  if (!info.shape) return;
  std::vector<std::string> dims;
  for (const auto& [size, name] : *info.shape) {
    dims.push_back(size ? StrCat(*size) : name.empty() ? "?" : name);
  }
  out += '[' + StrJoin(dims, ",") + ']';
}

}  // namespace tenon

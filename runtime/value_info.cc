#include "runtime/value_info.h"

#include "runtime/base/text.h"

namespace tenon {

void AppendTo(std::string& out, const DimInfo& dim) {
  if (dim.size) return AppendTo(out, *dim.size);
  out += dim.name.empty() ? "?" : dim.name.c_str();
}

void AppendTo(std::string& out, const ValueInfo& info) {
  AppendTo(out, info.type);
  if (!info.shape) return;
  out += StrCat("[", StrJoin(*info.shape, ","), "]");
}

}  // namespace tenon

#include "ops/core/rewriter.h"

namespace tenon {

ValueId ValueAt(const ValueIds& all, size_t position) {
  return position < all.size() ? all[position] : kNoValue;
}

ValueIds ValuesFrom(const ValueIds& all, size_t position) {
  return position < all.size() ? ValueIds(all.slice(position)) : ValueIds();
}

ValueIds JoinValues(ValueIds single, const ValueIds& variadic) {
  single.append(variadic);
  while (!single.empty() && single.back() == kNoValue)
    single.resize(single.size() - 1);
  return single;
}

}  // namespace tenon

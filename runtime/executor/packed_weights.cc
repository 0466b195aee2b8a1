#include "runtime/executor/packed_weights.h"

#include <utility>

#include "runtime/base/text.h"

namespace tenon {

Result<Buffer> PackedWeights::Pack(Operands<const Fact> sources,
                                   const PackFormat& format,
                                   FunctionRef<Result<Buffer>()> pack) {
  std::string key(format.name);
  key.append(reinterpret_cast<const char*>(format.parameters),
             sizeof format.parameters);
  for (const Fact* source : sources) {
    key += ';';
    if (source == nullptr) continue;
    const Tensor& constant = *source->constant;
    key += StrCat(reinterpret_cast<intptr_t>(constant.raw()), constant);
  }
  Buffer& buffer = buffers_[std::move(key)];
  if (buffer != nullptr) {
    ++reuses_;
  } else {
    TENON_ASSIGN(buffer, pack());
  }
  return buffer;
}

}  // namespace tenon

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
  uint64_t hash = 0;
  for (const Fact* source : sources) {
    key += ';';
    if (source == nullptr) continue;
    const Tensor& constant = *source->constant;
    const auto address = reinterpret_cast<intptr_t>(constant.raw());
    key += StrCat(address, constant);
    hash = (hash + address) * 0x9e3779b97f4a7c15;
  }
  std::unique_ptr<Entry>* entry = &root_;
  for (; *entry != nullptr && (*entry)->key != key; hash <<= 1)
    entry = &(*entry)->children[hash >> 63];
  if (*entry == nullptr) *entry = std::make_unique<Entry>(std::move(key));
  Buffer& buffer = (*entry)->buffer;
  if (buffer != nullptr) {
    ++reuses_;
  } else {
    TENON_ASSIGN(buffer, store_ != nullptr ? store_->Pack(sources, format, pack)
                                           : pack());
  }
  return buffer;
}

}  // namespace tenon

#include "ops/attention/cpu_kv_cache.h"

#include "ops/cpu/convert/convert.h"
#include "runtime/base/shape.h"

namespace tenon::ops {
namespace {

// Nothing if the source is empty.
std::optional<cpu::StridedCopy> CopyHeads(const HeadLayout& from,
                                          const HeadStrides& to,
                                          size_t element_size) {
  if (from.batch == 0 || from.heads == 0 || from.length == 0 ||
      from.size == 0) {
    return std::nullopt;
  }
  return cpu::StridedCopy(
      Shape{from.batch, from.heads, from.length, from.size},
      Shape{from.per_sample, from.per_head, from.per_token, 1},
      Shape{to.per_sample, to.per_head, to.per_token, 1}, element_size);
}

}  // namespace

Result<KvCache> KvCache::Plan(const Operands& operands, int64_t heads,
                              ElementType type, ScratchLayout& scratch) {
  const ElementType stored = operands.current.type();
  const auto current = HeadLayout::Of(operands.current.shape(), heads);
  const Tensor* past = operands.past;
  const int64_t past_length = past != nullptr ? past->shape()[2] : 0;
  const Shape whole = {current.batch, current.heads,
                       past_length + current.length, current.size};
  TENON_ASSIGN(const uint64_t bytes, CheckedBytes(stored, whole));

  KvCache cache;
  cache.type_ = type;
  cache.layout_ = current;
  if (past != nullptr || operands.present != nullptr) {
    cache.layout_ = HeadLayout::Of(whole);
    cache.copy_current_ = CopyHeads(current, cache.layout_, SizeOf(stored));
    if (operands.present == nullptr) cache.joined_ = scratch.AddBytes(bytes);
  }
  if (past != nullptr) {
    cache.copy_past_ =
        CopyHeads(HeadLayout::Of(past->shape()), cache.layout_, SizeOf(stored));
    cache.past_bytes_ = past_length * current.size * SizeOf(stored);
  }
  if (stored != type) {
    cache.converted_ = scratch.AddBytes(Product(whole) * SizeOf(type));
  }
  return cache;
}

const std::byte* KvCache::Assemble(const Operands& operands, std::byte* scratch,
                                   ThreadPool& pool) const {
  const std::byte* whole = operands.current.raw();
  if (joined_ || operands.present != nullptr) {
    std::byte* target =
        joined_ ? joined_->In(scratch) : operands.present->mutable_raw();
    if (copy_past_) copy_past_->Run(operands.past->raw(), target, pool);
    if (copy_current_) copy_current_->Run(whole, target + past_bytes_, pool);
    whole = target;
  }
  if (!converted_) return whole;
  cpu::Convert(operands.current.type(), whole, type_, converted_->In(scratch),
               layout_.batch * layout_.per_sample, {}, pool);
  return converted_->In(scratch);
}

}  // namespace tenon::ops

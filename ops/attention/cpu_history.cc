#include "ops/attention/cpu_history.h"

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

Result<History> History::Plan(const Operands& operands, int64_t heads,
                              ElementType type, ScratchLayout& scratch) {
  const ElementType stored = operands.current.type();
  const auto current = HeadLayout::Of(operands.current.shape(), heads);
  const Tensor* past = operands.past;
  const int64_t past_length = past != nullptr ? past->shape()[2] : 0;
  const Shape whole = {current.batch, current.heads,
                       past_length + current.length, current.size};
  TENON_ASSIGN(const size_t bytes, CheckedBytes(stored, whole));

  History history;
  history.type_ = type;
  history.layout_ = current;
  if (past != nullptr || operands.present != nullptr) {
    history.layout_ = HeadLayout::Of(whole);
    history.copy_current_ = CopyHeads(current, history.layout_, SizeOf(stored));
    if (operands.present == nullptr) history.joined_ = scratch.AddBytes(bytes);
  }
  if (past != nullptr) {
    history.copy_past_ = CopyHeads(HeadLayout::Of(past->shape()),
                                   history.layout_, SizeOf(stored));
    history.past_bytes_ = past_length * current.size * SizeOf(stored);
  }
  if (stored != type) {
    history.converted_ = scratch.AddBytes(Product(whole) * SizeOf(type));
  }
  return history;
}

const std::byte* History::Assemble(const Operands& operands, std::byte* scratch,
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

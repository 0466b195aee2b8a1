#include "runtime/value.h"

namespace tenon {

Value::Value(Kind kind, std::vector<Value> items)
    : kind_(kind),
      items_(std::make_shared<const std::vector<Value>>(std::move(items))) {}

Value Value::Sequence(std::vector<Value> items) {
  return {Kind::kSequence, std::move(items)};
}

Value Value::Map(Tensor keys, Tensor values) {
  return {Kind::kMap, {Value(std::move(keys)), Value(std::move(values))}};
}

std::span<const Value> Value::items() const {
  if (items_ == nullptr) return {};
  return *items_;
}

Result<Value> Value::Transform(
    FunctionRef<Result<Tensor>(const Tensor&)> replace) const {
  if (is_none()) return Value();
  if (is_tensor()) {
    TENON_ASSIGN(Tensor replaced, replace(tensor_));
    return Value(std::move(replaced));
  }
  std::vector<Value> replaced(items_->size());
  for (size_t i = 0; i < replaced.size(); ++i) {
    TENON_ASSIGN(replaced[i], (*items_)[i].Transform(replace));
  }
  return Value(kind_, std::move(replaced));
}

void AppendTo(std::string& out, const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNone:
      out += "nothing";
      break;
    case Value::Kind::kTensor:
      AppendTo(out, value.tensor());
      break;
    case Value::Kind::kSequence:
      out += StrCat("a sequence of ", value.items().size());
      break;
    case Value::Kind::kMap:
      out += StrCat("a map of ", value.items()[0].tensor().size());
      break;
  }
}

}  // namespace tenon

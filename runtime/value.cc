#include "runtime/value.h"

#include <algorithm>
#include <atomic>

namespace tenon {

// A sequence and those appended to it share one array, of which each sees the
// first `count` places. So a place is written once, before anything sees it.
struct Value::Items {
  std::shared_ptr<std::vector<Value>> places;
  size_t count = 0;
  const Device* owning_device = nullptr;
  // Whether a longer sequence has the place after the last.
  std::atomic<bool> continued = false;
};

Value::Value(Kind kind, std::vector<Value> items)
    : kind_(kind), items_(std::make_shared<Items>()) {
  const Device* device = items.empty() ? nullptr : items[0].owning_device();
  for (const Value& item : items) {
    if (item.owning_device() != device) device = nullptr;
  }
  items_->owning_device = device;
  items_->count = items.size();
  items_->places = std::make_shared<std::vector<Value>>(std::move(items));
}

Value Value::Sequence(std::vector<Value> items) {
  return {Kind::kSequence, std::move(items)};
}

Value Value::Map(Tensor keys, Tensor values) {
  return {Kind::kMap, {Value(std::move(keys)), Value(std::move(values))}};
}

std::span<const Value> Value::items() const {
  if (items_ == nullptr) return {};
  return {items_->places->data(), items_->count};
}

Value Value::Appended(Tensor item) const {
  const size_t count = items_->count;
  Value longer = *this;
  longer.items_ = std::make_shared<Items>();
  Items& grown = *longer.items_;
  if (count < items_->places->size() && !items_->continued.exchange(true)) {
    grown.places = items_->places;
  } else {
    grown.places = std::make_shared<std::vector<Value>>(2 * count + 1);
    std::ranges::copy(items(), grown.places->begin());
  }
  const Value& last = (*grown.places)[count] = std::move(item);
  grown.count = count + 1;
  if (count == 0 || last.owning_device() == owning_device())
    grown.owning_device = last.owning_device();
  return longer;
}

const Device* Value::owning_device() const {
  if (items_ != nullptr) return items_->owning_device;
  return tensor_.owner() == nullptr ? nullptr : &tensor_.device();
}

Result<Value> Value::Transform(
    FunctionRef<Result<Tensor>(const Tensor&)> replace) const {
  if (is_none()) return Value();
  if (is_tensor()) {
    TENON_ASSIGN(Tensor replaced, replace(tensor_));
    return Value(std::move(replaced));
  }
  std::vector<Value> replaced(items_->count);
  for (size_t i = 0; i < replaced.size(); ++i) {
    TENON_ASSIGN(replaced[i], items()[i].Transform(replace));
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

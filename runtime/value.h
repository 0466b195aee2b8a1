// What flows between steps: a tensor, a sequence, a map, or nothing. An
// optional is either nothing or the value that it holds.

#ifndef TENON_RUNTIME_VALUE_H_
#define TENON_RUNTIME_VALUE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"

namespace tenon {

// Copying a Value shares its contents.
class Value {
 public:
  enum class Kind : uint8_t { kNone, kTensor, kSequence, kMap };

  Value() = default;
  Value(Tensor tensor) : kind_(Kind::kTensor), tensor_(std::move(tensor)) {}
  static Value Sequence(std::vector<Value> items);
  // `keys` and `values` are vectors of one length.
  static Value Map(Tensor keys, Tensor values);

  Kind kind() const { return kind_; }
  bool is_none() const { return kind_ == Kind::kNone; }
  bool is_tensor() const { return kind_ == Kind::kTensor; }

  const Tensor& tensor() const { return tensor_; }
  Tensor& tensor() { return tensor_; }

  // A sequence's items; a map's keys and then its values; otherwise nothing.
  std::span<const Value> items() const;

  // This sequence with one more item at its end, in amortised constant time.
  Value Appended(Tensor item) const;

  // The device on which all of its tensors lie and own their memory, in
  // constant time. Null if there is no such device, or no tensor.
  const Device* owning_device() const;

  // The same value with each of its tensors replaced.
  Result<Value> Transform(
      FunctionRef<Result<Tensor>(const Tensor&)> replace) const;

 private:
  struct Items;

  Value(Kind kind, std::vector<Value> items);

  Kind kind_ = Kind::kNone;
  Tensor tensor_;
  std::shared_ptr<Items> items_;
};

// Prints as float32[2,3], "a sequence of 4", "a map of 2" or "nothing".
void AppendTo(std::string& out, const Value& value);

// Where a run leaves an output.
enum class OutputPlace : bool { kHost, kWhereComputed };

}  // namespace tenon

#endif  // TENON_RUNTIME_VALUE_H_

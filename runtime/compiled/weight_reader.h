// Reads what lies at an offset in a compiled model's weights.

#ifndef TENON_RUNTIME_COMPILED_WEIGHT_READER_H_
#define TENON_RUNTIME_COMPILED_WEIGHT_READER_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/platform/input_file.h"
#include "runtime/tensor.h"

namespace tenon {

// After a failure all that it gives is empty, and status() says why.
class WeightReader {
 public:
  // Weights that last as long as the process are used where they are.
  explicit WeightReader(const std::byte* weights);
  // Those of a file are copied, as people write over a file that is in use.
  explicit WeightReader(const InputFile& weights);

  const Status& status() const { return status_; }

  Tensor NumbersAt(ElementType type, const Shape& shape, uint64_t offset);
  // Of any type. Strings lie there as their lengths, in 64 bits each, and then
  // their bytes.
  Tensor TensorAt(ElementType type, const Shape& shape, uint64_t offset);
  std::vector<std::string> StringsAt(int64_t count, uint64_t offset);
  template <typename T>
  std::vector<T> ListAt(int64_t count, uint64_t offset) {
    const Buffer bytes = BytesAt(offset, count * sizeof(T));
    const auto* first = reinterpret_cast<const T*>(bytes.get());
    return {first, first == nullptr ? first : first + count};
  }

 private:
  Buffer BytesAt(uint64_t offset, uint64_t bytes);
  // They point into `text`.
  std::vector<std::string_view> ViewsAt(int64_t count, uint64_t offset,
                                        Buffer& text);

  // Reached through here, so that a program links only its own way.
  Buffer (*read_)(WeightReader& self, uint64_t offset, uint64_t bytes);
  const InputFile* file_ = nullptr;
  // Embedded weights have an owner that frees nothing. The executor would
  // otherwise take them for passing memory, and copy them.
  Buffer embedded_;
  Status status_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_COMPILED_WEIGHT_READER_H_

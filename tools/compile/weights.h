// Gathers the weights of a compiled model, as WeightReader reads them.

#ifndef TENON_TOOLS_COMPILE_WEIGHTS_H_
#define TENON_TOOLS_COMPILE_WEIGHTS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "runtime/compiled/compiled_program.h"
#include "runtime/tensor.h"

namespace tenon::compile {

// Of the whole block, and of each large item in it: a cache line.
inline constexpr size_t kWeightsAlignment = 64;

class Weights {
 public:
  // These return the offset. Equal contents are stored once.
  size_t Add(const Tensor& tensor);
  size_t Add(std::span<const std::string_view> strings);
  size_t Add(std::span<const std::byte> bytes);

  // Writes the header, for the program with this text, and returns the
  // fingerprint. Nothing is added after this.
  uint64_t Seal(std::string_view program);

  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_ = std::string(sizeof(WeightsHeader), 0);
  std::map<size_t, size_t> offset_by_hash_;
};

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_WEIGHTS_H_

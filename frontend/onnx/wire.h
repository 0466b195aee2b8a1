// ONNX's protobuf messages, decoded by upb, with C++ views of their fields.

#ifndef TENON_FRONTEND_ONNX_WIRE_H_
#define TENON_FRONTEND_ONNX_WIRE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "onnx/onnx-data.upb.h"  // IWYU pragma: export
#include "onnx/onnx-ml.upb.h"    // IWYU pragma: export
#include "runtime/base/limits.h"
#include "runtime/base/status.h"

namespace tenon::onnx {

// Protobuf's limit.
inline constexpr size_t kMostMessageBytes = INT32_MAX;

// Owns the messages that it decodes. Their strings and raw tensor data point
// into the encoded bytes, which must outlive them.
class Decoder {
 public:
  explicit Decoder(int64_t nesting = Limits().nesting)
      : nesting_(nesting), arena_(upb_Arena_New()) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    if (arena_ != nullptr) upb_Arena_Free(arena_);
  }

  // Errors read "`source` is ...". `kind` says what was wanted, as in "model".
  template <typename Message>
  Result<const Message*> Decode(const upb_MiniTable& layout,
                                std::span<const std::byte> bytes,
                                std::string_view source,
                                std::string_view kind) {
    TENON_ASSIGN(const upb_Message* message,
                 DecodeAny(layout, bytes, source, kind));
    return reinterpret_cast<const Message*>(message);
  }

 private:
  Result<const upb_Message*> DecodeAny(const upb_MiniTable& layout,
                                       std::span<const std::byte> bytes,
                                       std::string_view source,
                                       std::string_view kind);

  int64_t nesting_;
  upb_Arena* arena_;
};

inline std::string_view Text(upb_StringView field) {
  return {field.data, field.size};
}

// A repeated field, as in Repeated(onnx_GraphProto_node, graph).
template <typename Item, typename Message>
std::span<const Item> Repeated(const Item* (*field)(const Message*, size_t*),
                               const Message* message) {
  size_t size = 0;
  const Item* items = field(message, &size);
  return {items, size};
}

}  // namespace tenon::onnx

#endif  // TENON_FRONTEND_ONNX_WIRE_H_

#include "frontend/onnx/wire.h"

#include <cstdint>

#include "frontend/onnx/foreign_format.h"

namespace tenon::onnx {

Result<const upb_Message*> Decoder::DecodeAny(const upb_MiniTable& layout,
                                              std::span<const std::byte> bytes,
                                              std::string_view source,
                                              std::string_view kind) {
  TENON_TRY(RefuseForeignFormat(bytes, source, kind));
  if (bytes.size() > kMostMessageBytes) {
    return Invalid(source, " is over protobuf's limit of 2 GiB; save it with ",
                   "its tensors as external data");
  }
  upb_Message* message =
      arena_ != nullptr ? upb_Message_New(&layout, arena_) : nullptr;
  if (message == nullptr) return Status::NoMemoryLeft();
  // A subgraph is three messages down, and a value's type takes a few more.
  const auto depth = static_cast<uint16_t>(3 * nesting_ + 16);
  switch (upb_Decode(reinterpret_cast<const char*>(bytes.data()), bytes.size(),
                     message, &layout, nullptr,
                     static_cast<int>(kUpb_DecodeOption_AliasString |
                                      upb_DecodeOptions_MaxDepth(depth)),
                     arena_)) {
    case kUpb_DecodeStatus_Ok:
      return message;
    case kUpb_DecodeStatus_OutOfMemory:
      return OutOfMemory("out of memory while reading ", source);
    case kUpb_DecodeStatus_MaxDepthExceeded:
      return PastLimit(StatusCode::kInvalid,
                       StrCat(source, " is nested too deeply"), "nesting",
                       nesting_);
    default:
      return Invalid(source, " is truncated, damaged or not an ONNX ", kind);
  }
}

}  // namespace tenon::onnx

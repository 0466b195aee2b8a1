#include "frontend/onnx/wire.h"

#include <cstdint>
#include <limits>

#include "frontend/onnx/foreign_format.h"

namespace tenon::onnx {

Result<const upb_Message*> Decoder::DecodeAny(const upb_MiniTable& layout,
                                              std::span<const std::byte> bytes,
                                              std::string_view source,
                                              std::string_view kind) {
  TENON_TRY(RefuseForeignFormat(bytes, source, kind));
  if (bytes.size() > std::numeric_limits<int32_t>::max()) {
    return Invalid(source, " is over protobuf's limit of 2 GiB; save it with ",
                   "its tensors as external data");
  }
  upb_Message* message = upb_Message_New(&layout, arena_);
  switch (upb_Decode(reinterpret_cast<const char*>(bytes.data()), bytes.size(),
                     message, &layout, nullptr, kUpb_DecodeOption_AliasString,
                     arena_)) {
    case kUpb_DecodeStatus_Ok:
      return message;
    case kUpb_DecodeStatus_OutOfMemory:
      return OutOfMemory("out of memory while reading ", source);
    case kUpb_DecodeStatus_MaxDepthExceeded:
      return Unsupported(source, " is nested too deeply");
    default:
      return Invalid(source, " is truncated, damaged or not an ONNX ", kind);
  }
}

}  // namespace tenon::onnx

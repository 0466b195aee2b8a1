#include "frontend/onnx/message_file.h"

#include <algorithm>
#include <optional>

#include "runtime/base/shape.h"
#include "runtime/platform/pages.h"

namespace tenon::onnx {
namespace {

// A smaller field is read with its neighbours. It is also the least that one
// read takes.
constexpr size_t kLargeBytes = 4096;
// A message that lies deeper is read whole.
constexpr int kMostDepth = 32;
// A tag, and then a length or a number.
constexpr size_t kMostHeaderBytes = 20;
constexpr uint32_t kRawDataNumber = 9;

enum WireType : uint8_t {
  kVarint,
  kFixed64,
  kDelimited,
  kStartGroup,
  kEndGroup,
  kFixed32,
};

std::optional<uint64_t> TakeVarint(std::span<const std::byte>& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint64_t>(bytes.front());
    bytes = bytes.subspan(1);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

struct FieldHeader {
  uint32_t number;
  uint64_t payload_bytes;
};

// Leaves `bytes` at the payload. Gives nothing if the field is malformed.
std::optional<FieldHeader> TakeFieldHeader(std::span<const std::byte>& bytes) {
  const std::optional<uint64_t> tag = TakeVarint(bytes);
  if (!tag || *tag >> 3 == 0 || *tag > UINT32_MAX) return std::nullopt;
  std::optional<uint64_t> payload;
  switch (*tag & 7) {
    case kVarint:
      if (TakeVarint(bytes)) payload = 0;
      break;
    case kFixed64:
      payload = 8;
      break;
    case kFixed32:
      payload = 4;
      break;
    case kDelimited:
      payload = TakeVarint(bytes);
      break;
    case kStartGroup:
    case kEndGroup:
      payload = 0;
      break;
    default:
      break;
  }
  if (!payload || *payload > bytes.size()) return std::nullopt;
  return FieldHeader{static_cast<uint32_t>(*tag >> 3), *payload};
}

}  // namespace

void MessageFile::Unmap::operator()(std::byte* start) const {
  UnmapPages({start, bytes});
}

Result<MessageFile> MessageFile::Open(const std::string& path,
                                      const upb_MiniTable& layout) {
  TENON_ASSIGN(InputFile input, InputFile::Open(path));
  const size_t size = input.size();
  MessageFile file(std::move(input));
  if (size == 0) return file;
  const Pages pages = MapSparsePages(size);
  if (pages.empty()) return OutOfMemory("out of memory while reading ", path);
  file.image_ = {pages.data(), Unmap{size}};
  // The start is enough to tell what a file is that cannot be decoded.
  TENON_TRY(size > kMostMessageBytes ? file.ReadUpTo(kLargeBytes)
                                     : file.ReadFields(layout, 0, size, 0));
  return file;
}

Status MessageFile::ReadFields(const upb_MiniTable& layout, size_t at,
                               size_t end, int depth) {
  while (at < end) {
    TENON_TRY(ReadUpTo(std::min(end, at + kMostHeaderBytes)));
    std::span<const std::byte> rest = bytes().subspan(at, end - at);
    const std::optional<FieldHeader> header = TakeFieldHeader(rest);
    if (!header) break;
    const size_t begin = end - rest.size();
    at = begin + header->payload_bytes;
    if (header->payload_bytes >= kLargeBytes)
      TENON_TRY(ReadLargeField(layout, header->number, begin, at, depth));
    TENON_TRY(ReadUpTo(at));
  }
  return Ok();
}

Status MessageFile::ReadLargeField(const upb_MiniTable& layout, uint32_t number,
                                   size_t begin, size_t end, int depth) {
  if (&layout == &onnx__TensorProto_msg_init && number == kRawDataNumber) {
    done_ = std::max(done_, end);
    return Ok();
  }
  const upb_MiniTableField* field =
      upb_MiniTable_FindFieldByNumber(&layout, number);
  if (field == nullptr) return Ok();
  if (const upb_MiniTable* inner = upb_MiniTable_SubMessage(field))
    return depth < kMostDepth ? ReadFields(*inner, begin, end, depth + 1)
                              : Ok();
  const upb_CType type = upb_MiniTableField_CType(field);
  if (type != kUpb_CType_String && type != kUpb_CType_Bytes)
    numbers_.emplace_back(begin, end);
  return Ok();
}

Status MessageFile::ReadUpTo(size_t end) {
  if (end <= done_) return Ok();
  const size_t begin = done_;
  done_ = std::min<size_t>(RoundUp(end, kLargeBytes), file_.size());
  return file_.ReadInto({image_.get() + begin, done_ - begin}, begin);
}

void MessageFile::ReleaseNumbers() const {
  for (const auto& [begin, end] : numbers_)
    DiscardPages({image_.get() + begin, end - begin});
}

Status MessageFile::CopyRawData(std::span<const std::byte> raw_data,
                                std::byte* target) const {
  if (raw_data.size() >= kLargeBytes) {
    return file_.ReadInto({target, raw_data.size()},
                          raw_data.data() - image_.get());
  }
  std::ranges::copy(raw_data, target);
  return Ok();
}

}  // namespace tenon::onnx

#include "frontend/cache/entry_writer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "frontend/cache/model_format.h"
#include "runtime/base/shape.h"
#include "runtime/executor/program.h"
#include "runtime/platform/pages.h"

namespace tenon::cache {
namespace {

// Appends to a file in blocks of a huge page. The system holds what one call
// wrote in pages of up to that size, and maps each of those at once.
class Appender {
 public:
  explicit Appender(const CacheFile& file) : file_(file) {
    block_.reserve(kHugePage);
  }

  size_t size() const { return written_ + block_.size(); }
  // The first failure, after which nothing more is written.
  const Status& status() const { return status_; }
  // Of all that has been flushed.
  const Digest& digest() const { return digest_; }

  Extent Append(std::span<const std::byte> bytes) {
    block_.resize(RoundUp(block_.size(), kAlignment));
    const Extent extent = {size(), bytes.size()};
    while (!bytes.empty()) {
      if (block_.size() == kHugePage) Flush();
      const size_t count = std::min(bytes.size(), kHugePage - block_.size());
      block_.insert(block_.end(), bytes.data(), bytes.data() + count);
      bytes = bytes.subspan(count);
    }
    return extent;
  }

  // From here on, what is appended will be read whole, so that huge pages take
  // no more memory than small ones.
  void PreferHugePages() { bytes_at_once_ = kHugePage; }

  // Only the last block may be short.
  void Flush() {
    for (size_t at = 0; at < block_.size(); at += kDigestPieceBytes)
      digest_ = DigestOf(Piece(at, kDigestPieceBytes), digest_);
    for (size_t at = 0; at < block_.size() && status_.ok();
         at += bytes_at_once_)
      status_ = file_.Write(Piece(at, bytes_at_once_), written_ + at);
    written_ += block_.size();
    block_.clear();
  }

 private:
  std::span<const std::byte> Piece(size_t at, size_t most) const {
    return std::span(block_).subspan(at, std::min(most, block_.size() - at));
  }

  const CacheFile& file_;
  std::vector<std::byte> block_;
  size_t written_ = 0;
  size_t bytes_at_once_ = 64 << 10;
  Digest digest_ = {};
  Status status_;
};

// Appends what kernels pack. It learns a buffer's size by having allocated it,
// so a kernel that finds its memory elsewhere packs again in each load.
class Recorder final : public WeightPacker, public Allocator {
 public:
  Recorder(const References& references, const Allocator& allocator,
           Appender& appender, std::map<std::string, Extent>& packed)
      : references_(references),
        allocator_(allocator),
        appender_(appender),
        packed_(packed) {}

  Result<Buffer> Allocate(size_t bytes) const override {
    TENON_ASSIGN(Buffer buffer, allocator_.Allocate(bytes));
    allocations_.push_back({buffer, bytes});
    return buffer;
  }

  Result<Buffer> Pack(Operands<const Fact> sources, const PackFormat& format,
                      FunctionRef<Result<Buffer>()> pack) override {
    allocations_.clear();
    TENON_ASSIGN(Buffer buffer, pack());
    const auto name = references_.PackedName(sources, format);
    for (const auto& [allocated, bytes] : allocations_) {
      if (name && buffer != nullptr && allocated.lock() == buffer)
        packed_[*name] = appender_.Append({buffer.get(), bytes});
    }
    return buffer;
  }

 private:
  struct Allocation {
    std::weak_ptr<std::byte> buffer;
    size_t bytes;
  };

  const References& references_;
  const Allocator& allocator_;
  Appender& appender_;
  std::map<std::string, Extent>& packed_;
  mutable std::vector<Allocation> allocations_;
};

// From the smallest up, so that the biases, which runs read, do not share pages
// with the matrices that were packed, which they do not.
std::vector<Extent> AppendConstants(const References& references,
                                    Appender& appender) {
  const std::vector<References::Elements>& constants = references.constants();
  std::vector<size_t> order(constants.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, {}, [&](size_t number) { return constants[number].bytes.size(); });
  std::vector<Extent> extents(constants.size());
  for (const size_t number : order)
    extents[number] = appender.Append(constants[number].bytes);
  return extents;
}

}  // namespace

Status WriteEntry(const CacheFile& file, Index index, LoweredModel model,
                  const Packing& packing) {
  References references(packing.table);
  TENON_ASSIGN(index.model, EncodeModel(model, references));
  Appender appender(file);
  index.constants = AppendConstants(references, appender);
  references.Release();

  appender.PreferHugePages();
  Recorder recorder(references, packing.allocator, appender, index.packed);
  const ThreadPool::KeepAwake awake(packing.pool);
  TENON_TRY(Program::Create(std::move(model.blueprint), Host(), packing.pool,
                            packing.limits, recorder, &recorder)
                .status());
  appender.Flush();
  TENON_TRY(appender.status().At("weight cache"));

  std::string end = Encode(std::move(index));
  const Footer footer = {appender.size(), end.size(), appender.digest(),
                         DigestOf(end)};
  end.append(reinterpret_cast<const char*>(&footer), sizeof footer);
  return file.Write(std::as_bytes(std::span(end)), footer.index_offset)
      .At("weight cache");
}

}  // namespace tenon::cache

#include "frontend/cache/entry_reader.h"

#include <utility>

#include "frontend/cache/model_format.h"
#include "runtime/weight_heap.h"

namespace tenon::cache {
namespace {

Status Damaged() { return IoError("the entry is damaged"); }

class MappedWeights final : public WeightPacker {
 public:
  MappedWeights(Buffer mapping, const Index& index, const OpTable& table)
      : mapping_(std::move(mapping)), index_(index), references_(table) {
    for (const auto [offset, size] : index.constants)
      references_.Add({{mapping_.get() + offset, size}, mapping_});
  }

  References& references() { return references_; }

  Result<Buffer> Pack(Operands<const Fact> sources, const PackFormat& format,
                      FunctionRef<Result<Buffer>()> pack) override {
    const auto name = references_.PackedName(sources, format);
    const auto found = name ? index_.packed.find(*name) : index_.packed.end();
    if (found == index_.packed.end()) return pack();
    return Buffer(mapping_, mapping_.get() + found->second.offset);
  }

 private:
  Buffer mapping_;
  const Index& index_;
  References references_;
};

}  // namespace

Result<EntryReader> EntryReader::Open(CacheFile file) {
  EntryReader entry(std::move(file));
  TENON_ASSIGN(entry.stamp_, entry.file_.Stamp());
  Footer& footer = entry.footer_;
  const size_t size = entry.stamp_.version.size;
  if (size < sizeof footer) return Damaged();
  const size_t index_end = size - sizeof footer;
  TENON_TRY(entry.file_.ReadInto(std::as_writable_bytes(std::span(&footer, 1)),
                                 index_end));
  // Two fields must agree before that much memory is taken.
  if (footer.index_offset > index_end ||
      footer.index_size != index_end - footer.index_offset)
    return Damaged();
  std::string index(footer.index_size, '\0');
  TENON_TRY(entry.file_.ReadInto(std::as_writable_bytes(std::span(index)),
                                 footer.index_offset));
  if (DigestOf(index) != footer.of_index) return Damaged();
  TENON_ASSIGN(entry.index_, Decode<Index>(index));
  return entry;
}

Status EntryReader::CheckWeights() const {
  TENON_ASSIGN(const Digest digest, DigestOf(file_, footer_.index_offset));
  return digest == footer_.of_weights ? Ok() : Damaged();
}

Result<std::unique_ptr<Engine>> EntryReader::CreateEngine(
    const SessionOptions& options, const OpTable& table) const {
  TENON_ASSIGN(Buffer mapping, file_.Map(stamp_.version.size));
  MappedWeights weights(std::move(mapping), index_, table);
  TENON_ASSIGN(LoweredModel model,
               DecodeModel(index_.model, weights.references()));
  TENON_ASSIGN(std::unique_ptr<ThreadPool> pool, StartThreads(options.threads));
  const WeightHeap heap;
  return Engine::Create(std::move(model), options, Host(), std::move(pool),
                        heap, &weights);
}

}  // namespace tenon::cache

#include "frontend/api/decoder_runner.h"

#include <algorithm>
#include <utility>

#include "frontend/api/decoder_ports.h"
#include "ops/cpu/convert/convert.h"

namespace tenon {
namespace {

// Multimodal rotary embeddings take a position in time, height and width. For
// text, all three are the same.
constexpr int64_t kPositionAxes = 3;

Result<Tensor> TensorOf(std::span<const int64_t> values, ElementType type,
                        const Shape& shape) {
  TENON_ASSIGN(Tensor tensor, Tensor::Allocate(type, shape));
  cpu::Convert(ElementType::kInt64, values.data(), type, tensor.mutable_raw(),
               tensor.size());
  return tensor;
}

Result<Tensor> Positions(const ValueInfo& info, int64_t start, int64_t count) {
  const size_t usual_rank = info.name == kPositionsInput ? 2 : 1;
  const size_t rank = info.shape ? info.shape->size() : usual_rank;
  Shape shape(std::max<size_t>(rank, 1), 1);
  if (rank > 2) shape[0] = info.shape->front().size.value_or(kPositionAxes);
  shape.back() = count;
  TENON_TRY(CheckedBytes(ElementType::kInt64, shape).status());
  std::vector<int64_t> positions(Product(shape));
  for (int64_t i = 0; i < std::ssize(positions); ++i)
    positions[i] = start + i % count;
  return TensorOf(positions, info.type.element, shape);
}

Result<Tensor> LastRow(Tensor logits) {
  if (logits.rank() == 0 || logits.size() == 0)
    return Invalid("the logits are ", logits, ", and not a row for each token");
  const int64_t words = logits.shape().back();
  if (logits.type() == ElementType::kFloat32 && logits.size() == words)
    return logits;
  TENON_ASSIGN(Tensor row, Tensor::Allocate(ElementType::kFloat32, {words}));
  const size_t offset = (logits.size() - words) * SizeOf(logits.type());
  cpu::Convert(logits.type(), logits.raw() + offset, row.type(),
               row.mutable_raw(), words);
  return row;
}

}  // namespace

DecoderRunner::DecoderRunner(const DecoderModel& model) : model_(model) {
  const std::vector<DecoderCache>& caches = model.layout.caches;
  for (const DecoderCache& cache : caches) inputs_.emplace_back(cache.input);
  for (const ValueInfo& info : model.session.inputs()) {
    if (std::ranges::count(caches, info.name, &DecoderCache::input) > 0)
      continue;
    step_inputs_.push_back(&info);
    inputs_.emplace_back(info.name);
  }
}

Result<Tensor> DecoderRunner::StepInput(const ValueInfo& info,
                                        std::span<const int64_t> tokens,
                                        int64_t start) {
  const ElementType type = info.type.element;
  const int64_t count = std::ssize(tokens), total = start + count;
  if (info.name == kTokensInput) return TensorOf(tokens, type, {1, count});
  if (info.name == kMaskInput) {
    if (ones_.rank() == 0 || ones_.size() < total) {
      const std::vector<int64_t> ones(2 * total, 1);
      TENON_ASSIGN(ones_, TensorOf(ones, type, {2 * total}));
    }
    return Tensor::Borrow(type, {1, total}, ones_.raw());
  }
  if (info.name == kPositionsInput || info.name == kCachePositionsInput)
    return Positions(info, start, count);
  // A session takes a vector of one for a scalar too.
  const int64_t number = info.name == kHasPastInput && start == 0 ? 0 : 1;
  return TensorOf({&number, 1}, type, {1});
}

Result<Tensor> DecoderRunner::Run(std::span<const int64_t> tokens,
                                  int64_t start, RunOptions options) {
  const std::vector<DecoderCache>& caches = model_.layout.caches;
  for (size_t i = 0; i < step_inputs_.size(); ++i) {
    TENON_ASSIGN(inputs_[caches.size() + i].value,
                 StepInput(*step_inputs_[i], tokens, start));
  }
  std::vector<std::span<std::byte>> buffers(1 + caches.size());
  for (size_t i = 0; i < caches.size(); ++i) {
    Tensor& past = inputs_[i].value.tensor();
    if (caches[i].in_place) buffers[1 + i] = {past.mutable_raw(), past.bytes()};
  }
  options.buffers = buffers;
  options.places.assign(buffers.size(), OutputPlace::kWhereComputed);
  options.places[0] = OutputPlace::kHost;
  TENON_ASSIGN(std::vector<Value> outputs,
               model_.session.Run(inputs_, options));
  for (size_t i = 0; i < caches.size(); ++i) {
    if (!caches[i].in_place) inputs_[i].value = std::move(outputs[1 + i]);
  }
  return LastRow(std::move(outputs[0].tensor()));
}

}  // namespace tenon

#include "runtime/compiled/weight_reader.h"

#include <numeric>
#include <utility>

namespace tenon {

WeightReader::WeightReader(const std::byte* weights)
    : read_([](WeightReader& self, uint64_t offset, uint64_t /*bytes*/) {
        return Buffer(self.embedded_, self.embedded_.get() + offset);
      }),
      embedded_(
          std::shared_ptr<const void>(
              static_cast<const void*>(weights), +[](const void* /*start*/) {}),
          const_cast<std::byte*>(weights)) {}

WeightReader::WeightReader(const InputFile& weights)
    : read_([](WeightReader& self, uint64_t offset, uint64_t bytes) {
        Result<Buffer> read = Host().Allocate(bytes);
        self.status_ =
            read.ok() ? self.file_->ReadInto(
                            {read->get(), static_cast<size_t>(bytes)}, offset)
                      : read.status();
        return self.status_.ok() ? *std::move(read) : nullptr;
      }),
      file_(&weights) {}

Buffer WeightReader::BytesAt(uint64_t offset, uint64_t bytes) {
  return status_.ok() ? read_(*this, offset, bytes) : nullptr;
}

Tensor WeightReader::NumbersAt(ElementType type, const Shape& shape,
                               uint64_t offset) {
  Tensor tensor = Tensor::Borrow(type, shape, nullptr);
  const Buffer bytes = BytesAt(offset, tensor.bytes());
  tensor.Bind(bytes.get(), bytes);
  return tensor;
}

Tensor WeightReader::TensorAt(ElementType type, const Shape& shape,
                              uint64_t offset) {
  if (type != ElementType::kString) return NumbersAt(type, shape, offset);
  Buffer text;
  const auto views = ViewsAt(Product(shape), offset, text);
  const Result<Tensor> copy = Tensor::Borrow(type, shape, views.data()).Clone();
  if (status_.ok()) status_ = copy.status();
  return copy.ok() ? *copy : Tensor();
}

std::vector<std::string> WeightReader::StringsAt(int64_t count,
                                                 uint64_t offset) {
  Buffer text;
  const std::vector<std::string_view> views = ViewsAt(count, offset, text);
  return {views.begin(), views.end()};
}

std::vector<std::string_view> WeightReader::ViewsAt(int64_t count,
                                                    uint64_t offset,
                                                    Buffer& text) {
  std::vector<std::string_view> views(count);
  const Buffer table = BytesAt(offset, count * sizeof(uint64_t));
  if (table == nullptr) return views;
  const auto* length = reinterpret_cast<const uint64_t*>(table.get());
  text = BytesAt(offset + count * sizeof(uint64_t),
                 std::accumulate(length, length + count, uint64_t{0}));
  if (text == nullptr) return views;
  const auto* next = reinterpret_cast<const char*>(text.get());
  for (std::string_view& view : views) {
    view = {next, static_cast<size_t>(*length++)};
    next += view.size();
  }
  return views;
}

}  // namespace tenon

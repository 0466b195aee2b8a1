// A weight that many layers share is held once, whatever its format.

#include <gtest/gtest.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "frontend/api/engine.h"
#include "frontend/onnx/reader.h"
#include "ops/core/linked_ops.h"
#include "runtime/device.h"

namespace tenon {
namespace {

class CountingAllocator final : public Allocator {
 public:
  Result<Buffer> Allocate(size_t bytes) const override {
    TENON_ASSIGN(const Buffer buffer, Host().Allocate(bytes));
    live_ += bytes;
    return Buffer(buffer.get(),
                  [this, bytes, held = buffer](std::byte*) mutable {
                    live_ -= bytes;
                    held.reset();
                  });
  }

  size_t live() const { return live_; }

 private:
  mutable size_t live_ = 0;
};

size_t WeightBytes(const std::string& name) {
  const CountingAllocator allocator;
  const auto engine =
      Engine::Create(*onnx::ReadModel("testing/safety/" + name + ".onnx",
                                      {.allocator = &allocator}),
                     {.threads = 1}, LinkedOps(), Host(), allocator);
  EXPECT_TRUE(engine.ok()) << engine.status().message();
  return allocator.live();
}

TEST(SharedWeights, EightLayersTakeLittleMoreThanTwo) {
  const size_t two = WeightBytes("shared_by_2");
  EXPECT_GT(two, size_t{1} << 20);
  EXPECT_LT(WeightBytes("shared_by_8"), two + (size_t{64} << 10));
}

}  // namespace
}  // namespace tenon

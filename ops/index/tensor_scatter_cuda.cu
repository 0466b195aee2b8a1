#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/index/tensor_scatter_op.h"

namespace tenon::ops {
namespace {

// The steps of an update, whose sizes count words.
struct CacheWrite {
  template <typename W>
  Status Run(const void* update, void* cache, Stream& stream) const {
    return cuda::ForEach(
        stream, runs * steps * words, [=, *this] __device__(int64_t i) {
          const int64_t step = i / words % steps, run = i / words / steps;
          const int64_t start = Start(run / runs_of_entry);
          if (start < 0) return;
          const int64_t row = run * capacity + (start + step) % capacity;
          static_cast<W*>(cache)[row * words + i % words] =
              static_cast<const W*>(update)[i];
        });
  }

  // Negative if the steps do not fit.
  __device__ int64_t Start(int64_t entry) const {
    const int64_t start = starts != nullptr ? starts[entry] : 0;
    if (wraps) return (start % capacity + capacity) % capacity;
    if (start >= 0 && start <= capacity - steps) return start;
    faults.Refuse(misfit);
    return -1;
  }

  int64_t runs;
  int64_t runs_of_entry;
  int64_t capacity;
  int64_t steps;
  int64_t words;
  const int64_t* starts;
  bool wraps;
  cuda::Faults faults;
  std::string_view misfit =
      "the steps from a write index on do not fit in the cache";
};

}  // namespace

struct TensorScatterCuda {
  Status Run(const Call<TensorScatterOp>& call) const {
    const auto& [cache, update, starts] = call.in;
    std::byte* const output = call.out.present_cache.mutable_raw();
    if (output != cache.raw()) {
      TENON_TRY(call.stream.Copy(output, call.device, cache.raw(), call.device,
                                 cache.bytes()));
    }
    const size_t axis = call.op.axis.In(cache.rank());
    const auto [runs, capacity, inner] = SplitAt(cache.shape(), axis);
    const size_t step_bytes = inner * SizeOf(cache.type());
    // The widest word that every address is a multiple of.
    const uint64_t bits = sizeof(cuda::Word<16>) | step_bytes |
                          reinterpret_cast<uintptr_t>(update.raw()) |
                          reinterpret_cast<uintptr_t>(output);
    const size_t size = bits & (~bits + 1);
    const CacheWrite write = {
        .runs = runs,
        .runs_of_entry = runs / cache.shape()[0],
        .capacity = capacity,
        .steps = update.shape()[axis],
        .words = static_cast<int64_t>(step_bytes / size),
        .starts = DataOrNull<int64_t>(starts),
        .wraps = call.op.mode == TensorScatterOp::Mode::kCircular,
        .faults = cuda::FaultsOf(call)};
    if (write.steps == 0) {
      return cuda::ForEach(
          call.stream, cache.shape()[0],
          [=] __device__(int64_t entry) { write.Start(entry); });
    }
    return cuda::WithWord(size, [&](auto word) {
      return write.Run<decltype(word)>(update.raw(), output, call.stream);
    });
  }
};

}  // namespace tenon::ops

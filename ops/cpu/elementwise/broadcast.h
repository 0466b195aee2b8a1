// NumPy's broadcasting, for up to three inputs: a plan that cuts the output
// into flat runs, so that an operation only has to supply the loop over one
// run.

#ifndef TENON_OPS_CPU_ELEMENTWISE_BROADCAST_H_
#define TENON_OPS_CPU_ELEMENTWISE_BROADCAST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/base/function_ref.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class Broadcast {
 public:
  static constexpr size_t kMaxInputs = 3;

  struct Input {
    template <typename T>
    Input(const T* data) : Input(data, sizeof(T)) {}
    Input(const void* data, size_t element_size)
        : data(static_cast<const std::byte*>(data)),
          element_size(static_cast<int64_t>(element_size)) {}

    const std::byte* data;
    int64_t element_size;  // 1, 2, 4, 8 or 16.
  };

  // The output elements [position, position + count). An input that `varies`
  // has an element for each of them; one that does not has one for all.
  struct Run {
    template <typename T>
    const T* input(size_t index) const {
      return static_cast<const T*>(inputs[index]);
    }

    int64_t position;
    int64_t count;
    std::array<const void*, kMaxInputs> inputs;
    std::array<bool, kMaxInputs> varies;
  };

  Broadcast() = default;

  // The shape of each input must broadcast to that of the output.
  Broadcast(std::span<const int64_t> output,
            std::initializer_list<std::span<const int64_t>> inputs);

  // Covers the output. No thread gets less than `grain` elements.
  void ForEachRun(std::initializer_list<Input> inputs, int64_t grain,
                  ThreadPool& pool, FunctionRef<void(const Run&)> visit) const;

 private:
  LoopNest nest_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_BROADCAST_H_

#include <algorithm>
#include <cstdint>

#include "ops/attention/causal_conv_with_state_op.h"
#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"

namespace tenon::ops {

template <typename T>
class CausalConvWithStateCpu {
 public:
  Status Run(const Call<CausalConvWithStateOp>& call) const {
    const Shape& shape = call.in.input.shape();
    const int64_t channels = shape[1];
    const int64_t length = shape[2];
    const int64_t taps = call.in.weight.shape()[2];
    const int64_t memory = call.out.present_state.shape()[2];
    const auto part = [](const Tensor* tensor, int64_t offset) {
      return tensor != nullptr ? tensor->data<T>() + offset : nullptr;
    };
    T* output = call.out.output.mutable_data<T>();
    T* present = call.out.present_state.mutable_data<T>();
    const auto convolve_rows = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin, channel = begin % channels; i < end; ++i) {
        const Row row = {.past = part(call.in.past_state, i * memory),
                         .input = part(&call.in.input, i * length),
                         .memory = memory,
                         .length = length};
        const T* bias = part(call.in.bias, channel);
        Convolve(
            row,
            {part(&call.in.weight, channel * taps), taps, call.op.dilation},
            bias != nullptr ? *bias : 0, output + i * length);
        for (int64_t j = 0; j < memory; ++j) {
          present[i * memory + j] = row.At(length - memory + j);
        }
        if (++channel == channels) channel = 0;
      }
      if (call.op.activation != CausalConvWithStateOp::Activation::kNone) {
        Silu(output + begin * length, (end - begin) * length, call.pool);
      }
    };
    call.pool.ForEachRange(shape[0] * channels, GrainFor(length + memory),
                           convolve_rows);
    return Ok();
  }

 private:
  // Outputs that stay in the cache from one pass over them to the next.
  static constexpr int64_t kTile = 1024;

  // One channel of one sample.
  struct Row {
    // Times from -memory to -1 are the past.
    T At(int64_t time) const {
      if (time >= 0) return input[time];
      return past != nullptr ? past[memory + time] : 0;
    }

    const T* past;
    const T* input;
    int64_t memory;
    int64_t length;
  };

  struct Filter {
    const T* weights;
    int64_t taps;
    int64_t dilation;
  };

  static void Convolve(const Row& row, Filter filter, T bias,
                       T* __restrict output) {
    const int64_t reaching_back = std::min(row.memory, row.length);
    for (int64_t time = 0; time < reaching_back; ++time) {
      T sum = bias;
      for (int64_t tap = 0; tap < filter.taps; ++tap) {
        sum += filter.weights[tap] *
               row.At(time - row.memory + tap * filter.dilation);
      }
      output[time] = sum;
    }
    for (int64_t begin = reaching_back; begin < row.length; begin += kTile) {
      const int64_t end = std::min(row.length, begin + kTile);
      std::fill(output + begin, output + end, bias);
      for (int64_t tap = 0; tap < filter.taps; ++tap) {
        const int64_t lag = row.memory - tap * filter.dilation;
        for (int64_t time = begin; time < end; ++time) {
          output[time] += filter.weights[tap] * row.input[time - lag];
        }
      }
    }
  }

  static void Silu(T* values, int64_t count, ThreadPool& pool) {
    for (int64_t begin = 0; begin < count; begin += kTile) {
      const int64_t length = std::min(kTile, count - begin);
      T gates[kTile];
      cpu::Sigmoid({values + begin, gates, length, pool});
      for (int64_t i = 0; i < length; ++i) values[begin + i] *= gates[i];
    }
  }
};

}  // namespace tenon::ops

#include <cmath>
#include <cstdint>

#include "ops/attention/causal_conv_with_state_op.h"
#include "ops/core/kernel.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

namespace tenon::ops {

template <typename T>
struct CausalConvWithStateCuda {
  // A thread takes an element of a channel's output, or of its state after
  // that.
  Status Run(const Call<CausalConvWithStateOp>& call) const {
    const auto& in = call.in;
    const Shape& shape = in.input.shape();
    const int64_t channels = shape[1], length = shape[2],
                  taps = in.weight.shape()[2], dilation = call.op.dilation,
                  memory = call.out.present_state.shape()[2];
    const T *input = in.input.data<T>(), *weights = in.weight.data<T>();
    const T* bias = DataOrNull<T>(in.bias);
    const T* past = DataOrNull<T>(in.past_state);
    T *output = call.out.output.mutable_data<T>(),
      *present = call.out.present_state.mutable_data<T>();
    const bool gates =
        call.op.activation != CausalConvWithStateOp::Activation::kNone;
    const auto compute = [=] __device__(int64_t i) {
      const int64_t row = i / (length + memory), place = i % (length + memory);
      // Of the past followed by the input.
      const auto element = [&](int64_t at) {
        if (at >= memory) return input[row * length + at - memory];
        return past != nullptr ? past[row * memory + at] : T{};
      };
      if (place >= length) {
        present[row * memory + place - length] = element(place);
        return;
      }
      const int64_t channel = row % channels;
      float sum = bias != nullptr ? cuda::Widen(bias[channel]) : 0;
      for (int64_t tap = 0; tap < taps; ++tap)
        sum += cuda::Widen(weights[channel * taps + tap]) *
               cuda::Widen(element(place + tap * dilation));
      output[row * length + place] =
          cuda::Narrow<T>(gates ? sum / (1 + std::exp(-sum)) : sum);
    };
    return cuda::ForEach(call.stream, shape[0] * channels * (length + memory),
                         compute);
  }
};

}  // namespace tenon::ops

#include <algorithm>
#include <numeric>
#include <string_view>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/conv/window.h"
#include "ops/nn/block_window.h"
#include "ops/nn/col2im_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {
namespace {

template <typename T>
void Accumulate(T& sum, T term) {
  sum = WrappingAdd(sum, term);
}
template <typename T>
void Accumulate(Complex<T>& sum, Complex<T> term) {
  sum = {sum.real + term.real, sum.imaginary + term.imaginary};
}
void Accumulate(bool& any, bool term) { any |= term; }
void Accumulate(std::string_view& only, std::string_view term) { only = term; }

template <typename T>
void AccumulateRow(T* __restrict sums, int64_t step, const T* __restrict terms,
                   int64_t count) {
  if (step == 1) {
#pragma clang loop interleave(disable)
    for (int64_t i = 0; i < count; ++i) Accumulate(sums[i], terms[i]);
  } else {
    for (int64_t i = 0; i < count; ++i) Accumulate(sums[i * step], terms[i]);
  }
}

// Whether some pixel is under two taps.
bool Overlaps(const WindowAxis& axis) {
  const int64_t common = std::gcd(axis.stride, axis.dilation);
  return axis.stride / common < axis.kernel &&
         axis.dilation / common < axis.output;
}

}  // namespace

template <typename T>
struct Col2ImCpu {
  struct Plan {
    Window window;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<Col2ImOp>& call) const {
    const Window window = WindowOf(call);
    if (std::is_same_v<T, std::string_view> &&
        std::ranges::any_of(window.axes, Overlaps)) {
      return Invalid("blocks overlap, and strings cannot be added");
    }
    return Plan{window,
                cpu::WindowSpanScratchBytes(window, call.pool.threads())};
  }

  Status Run(const Call<Col2ImOp>& call, const Plan& plan) const {
    const int64_t planes = Product(call.out.output.shape().slice(0, 2));
    const int64_t pixels = plan.window.input_pixels();
    const int64_t blocks = plan.window.output_pixels();
    const int64_t terms = call.in.input.size() / planes;
    const uint64_t tap_bytes = cpu::WindowSpanScratchBytes(plan.window, 1);
    // A few planes share the cost of finding each span.
    constexpr int64_t kPlanes = 8;
    call.pool.ForEach(CeilDiv(planes, kPlanes), [&](int64_t task, int thread) {
      const int64_t first = task * kPlanes,
                    count = std::min(kPlanes, planes - first);
      const T* columns = call.in.input.data<T>() + first * terms;
      T* images = call.out.output.mutable_data<T>() + first * pixels;
      std::fill_n(images, count * pixels, T());
      cpu::ForEachWindowSpan(
          plan.window, 0, blocks,
          reinterpret_cast<cpu::Tap*>(call.scratch + thread * tap_bytes),
          [&](const cpu::WindowSpan span) {
            for (const cpu::Tap tap : span.taps) {
              const T* row = columns + tap.index * blocks + span.output;
              T* sums = images + tap.pixel;
              // At an edge, a span is one pixel.
              if (span.count == 1) {
                for (int64_t i = 0; i < count; ++i)
                  Accumulate(sums[i * pixels], row[i * terms]);
                continue;
              }
              for (int64_t i = 0; i < count; ++i)
                AccumulateRow(sums + i * pixels, span.step, row + i * terms,
                              span.count);
            }
          });
    });
    return Ok();
  }
};

}  // namespace tenon::ops

#include "ops/cpu/conv/small_groups.h"

#include <algorithm>
#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/gemm/weight_panels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/conv/small_groups.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kLanes = hn::MaxLanes(FloatTag());
using IndexTag = hn::RebindToSigned<FloatTag>;

// The sums and the inputs of six pixels fit sixteen registers.
constexpr int kMostPixels = 6;

class SpanOfGroups {
 public:
  SpanOfGroups(const SmallGroups& groups, const ConvOperands<float>& operands,
               const WindowSpan& span)
      : shape_(groups.shape),
        per_vector_(groups.groups_per_vector()),
        operands_(operands),
        span_(span),
        multiplies_padding_(
            std::ssize(span.taps) < shape_.taps &&
            operands.packed_filters[groups.packed_elements() - 1] == 0) {
    int32_t* lane = first_channels_;
#pragma nounroll
    for (int64_t group = 0; group < per_vector_; ++group)
      lane = std::fill_n(lane, shape_.filters, group * shape_.channels);
  }

  template <int kPixels>
  HWY_NOINLINE void Convolve(int64_t window) const {
    const int64_t width = shape_.groups * shape_.channels;
    const float* weights = operands_.packed_filters;
    for (int64_t group = 0; group < shape_.groups; group += per_vector_) {
      const int64_t groups = std::min(per_vector_, shape_.groups - group);
      const PartialVector channels = {
          window * span_.step * width + group * shape_.channels,
          static_cast<size_t>(groups * shape_.channels)};
      FloatVector sums[kPixels];
      const FloatVector start =
          multiplies_padding_ ? SumPadding(weights) : Splat(0);
#pragma unroll
      for (FloatVector& sum : sums) sum = start;
      for (const Tap& tap : span_.taps) {
        FloatVector inputs[kPixels];
#pragma unroll
        for (int i = 0; i < kPixels; ++i)
          inputs[i] = channels.Load(operands_.input +
                                    (tap.pixel + i * span_.step) * width);
        AddTap(inputs, weights + tap.index * shape_.channels * kLanes, sums);
      }
      Finish(sums, span_.output + window,
             {group * shape_.filters,
              static_cast<size_t>(groups * shape_.filters)});
      weights += shape_.taps * shape_.channels * kLanes;
    }
  }

 private:
  // Zero, or NaN for a filter that has an infinity or a NaN in the padding.
  HWY_NOINLINE FloatVector SumPadding(const float* weights) const {
    FloatVector sum = Splat(0);
    auto inside = span_.taps.begin();
    for (int64_t tap = 0; tap < shape_.taps; ++tap) {
      if (inside != span_.taps.end() && inside->index == tap) {
        ++inside;
        continue;
      }
#pragma nounroll
      for (int64_t c = 0; c < shape_.channels; ++c) {
        const float* const w = weights + (tap * shape_.channels + c) * kLanes;
        sum = hn::MulAdd(Splat(0), hn::Load(FloatTag(), w), sum);
      }
    }
    return sum;
  }

  template <int kPixels>
  HWY_INLINE void AddTap(const FloatVector (&inputs)[kPixels],
                         const float* weights,
                         FloatVector (&sums)[kPixels]) const {
    auto sources = hn::LoadU(IndexTag(), first_channels_);
#pragma nounroll
    for (int64_t c = 0; c < shape_.channels; ++c, weights += kLanes) {
      const auto shuffle = hn::IndicesFromVec(FloatTag(), sources);
      const FloatVector w = hn::Load(FloatTag(), weights);
#pragma unroll
      for (int i = 0; i < kPixels; ++i)
        sums[i] =
            hn::MulAdd(hn::TableLookupLanes(inputs[i], shuffle), w, sums[i]);
      sources = hn::Add(sources, hn::Set(IndexTag(), 1));
    }
  }

  template <int kPixels>
  HWY_INLINE void Finish(const FloatVector (&sums)[kPixels], int64_t pixel,
                         PartialVector filters) const {
    const Epilogue<float>& epilogue = operands_.epilogue;
    const FloatVector bias =
        epilogue.bias != nullptr ? filters.Load(epilogue.bias) : Splat(0);
#pragma unroll
    for (int i = 0; i < kPixels; ++i, ++pixel) {
      FloatVector x = hn::Add(sums[i], bias);
      if (epilogue.residual != nullptr)
        x = hn::Add(x, filters.Load(epilogue.residual +
                                    pixel * epilogue.residual_stride));
      if (epilogue.activation.kind == Activation::Kind::kClamp)
        x = ClampKeepingNan(x, Splat(epilogue.activation.min),
                            Splat(epilogue.activation.max));
      float* const output =
          operands_.output + pixel * shape_.groups * shape_.filters;
      // A masked store is slow on Zen with AVX2.
      filters.count == kLanes ? WholeVector{filters.index}.Store(x, output)
                              : filters.Store(x, output);
    }
  }

  const FilterShape shape_;
  const int64_t per_vector_;
  const ConvOperands<float>& operands_;
  const WindowSpan& span_;
  const bool multiplies_padding_;
  // For each lane of filters, the lane of its group's first channel.
  int32_t first_channels_[kLanes] = {};
};

void ConvolveSpan(const SmallGroups& groups,
                  const ConvOperands<float>& operands, const WindowSpan& span) {
  const SpanOfGroups work(groups, operands, span);
  const int64_t filters = groups.shape.groups * groups.shape.filters;
  const Activation& activation = operands.epilogue.activation;
  for (int64_t window = 0, count = 0; window < span.count; window += count) {
    count = span.count - window >= kMostPixels ? kMostPixels : 1;
    count == 1 ? work.Convolve<1>(window) : work.Convolve<kMostPixels>(window);
    if (activation.needs_pass())
      activation.RunPass(operands.output + (span.output + window) * filters,
                         count, filters, filters);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

[[gnu::cold]] void SmallGroups::Pack(const float* weights,
                                     float* packed) const {
  const int64_t per_vector = groups_per_vector() * shape.filters;
  std::fill_n(packed, packed_elements(), 0);
  for (int64_t filter = 0; filter < shape.groups * shape.filters; ++filter) {
    float* const lane =
        packed + filter / per_vector * shape.taps * shape.channels * lanes +
        filter % per_vector;
    for (int64_t c = 0; c < shape.channels; ++c) {
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t tap = 0; tap < shape.taps; ++tap)
        lane[(tap * shape.channels + c) * lanes] = *weights++;
    }
  }
  const int64_t count = packed_elements() - 1;
  packed[count] = AllFinite(packed, count) ? 1 : 0;
}

void SmallGroups::Convolve(const ConvOperands<float>& operands,
                           const WindowSpan& span) const {
  TENON_DISPATCH(ConvolveSpan)(*this, operands, span);
}

}  // namespace tenon::cpu
#endif

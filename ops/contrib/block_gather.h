// The elements of GatherBlockQuantized, for the CPU and the GPU. The output is
// made of lines that follow the data's last axis, or else of single elements.

#ifndef TENON_OPS_CONTRIB_BLOCK_GATHER_H_
#define TENON_OPS_CONTRIB_BLOCK_GATHER_H_

#include <bit>
#include <cstdint>

#include "ops/contrib/gather_block_quantized_op.h"
#include "ops/core/kernel.h"
#include "ops/shared/host_device.h"
#include "ops/shared/narrow_float.h"

namespace tenon::ops {

class BlockGather {
 public:
  // The positions of the first element's code, scale and zero point.
  struct Line {
    bool exists = false;
    int64_t code = 0;
    int64_t scale = 0;
    int64_t zero = 0;
  };

  explicit BlockGather(const Call<GatherBlockQuantizedOp>& call)
      : codes_(reinterpret_cast<const uint8_t*>(call.in.data.raw())),
        indices_(call.in.indices.raw()),
        type_(call.in.data.type()),
        has_floats_(IsFloat(type_)),
        has_wide_indices_(call.in.indices.type() == ElementType::kInt64),
        bits_(type_ == ElementType::kUint8 ? static_cast<int>(call.op.bits)
                                           : 8),
        rank_(static_cast<int>(call.in.data.rank())),
        gathered_(static_cast<int>(call.op.gather_axis.In(rank_))),
        index_count_(call.in.indices.size()) {
    if (call.in.zero_points != nullptr)
      zeros_ = reinterpret_cast<const uint8_t*>(call.in.zero_points->raw());
    const Shape& scales = call.in.scales.shape();
    int64_t in_byte = 8 / bits_, code = 1, scale = 1, zero = 1;
    for (int i = rank_ - 1; i >= 0; --i, in_byte = 1) {
      const int64_t extent = call.in.data.shape()[i] * in_byte;
      axes_[i] = {extent, 0, code, scales[i] > 1 ? scale : 0, zero};
      code *= extent;
      scale *= scales[i];
      zero *= RoundUp(scales[i], in_byte);
    }
    axes_[call.op.quantize_axis.In(rank_)].block_shift =
        std::countr_zero<uint64_t>(call.op.block_size | int64_t{1} << 62);
  }

  TENON_HOST_DEVICE int64_t length() const {
    return gathered_ == rank_ - 1 ? 1 : axes_[rank_ - 1].extent;
  }

  TENON_HOST_DEVICE Line LineAt(int64_t number) const {
    Line line = {.exists = true};
    for (int i = gathered_ == rank_ - 1 ? gathered_ : rank_ - 2; i >= 0; --i) {
      const DataAxis& axis = axes_[i];
      const int64_t count = i == gathered_ ? index_count_ : axis.extent;
      int64_t index = number % count;
      number /= count;
      if (i == gathered_) {
        index = has_wide_indices_
                    ? static_cast<const int64_t*>(indices_)[index]
                    : static_cast<const int32_t*>(indices_)[index];
        if (index < -axis.extent || index >= axis.extent) return {};
        if (index < 0) index += axis.extent;
      }
      line.code += index * axis.code_stride;
      line.scale += (index >> axis.block_shift) * axis.scale_stride;
      line.zero += (index >> axis.block_shift) * axis.zero_stride;
    }
    return line;
  }

  // Element `i` of a line. `scale(position)` reads one as a float.
  template <typename Scale>
  TENON_HOST_DEVICE float At(const Line& line, int64_t i, Scale scale) const {
    if (!line.exists) return 0;
    const DataAxis& last = axes_[rank_ - 1];
    const int64_t block = i >> last.block_shift;
    const float zero = zeros_ != nullptr ? Decode(zeros_, line.zero + block)
                       : type_ == ElementType::kUint8 ? 1 << (bits_ - 1)
                                                      : 0;
    return (Decode(codes_, line.code + i) - zero) *
           scale(line.scale + block * last.scale_stride);
  }

 private:
  static constexpr int kMostAxes = 8;

  // Extents and strides count codes, not bytes.
  struct DataAxis {
    int64_t extent;
    int block_shift;
    int64_t code_stride;
    int64_t scale_stride;
    int64_t zero_stride;
  };

  TENON_HOST_DEVICE float Decode(const uint8_t* bytes, uint64_t i) const {
    const int code = bytes[i * bits_ / 8] >> i * bits_ % 8 & ((1 << bits_) - 1);
    if (has_floats_)
      return static_cast<float>(FloatFormat::Of(type_).Decode(code));
    return static_cast<float>(type_ == ElementType::kInt4 ? (code ^ 8) - 8
                                                          : code);
  }

  const uint8_t* codes_;
  const uint8_t* zeros_ = nullptr;
  const void* indices_;
  ElementType type_;
  bool has_floats_;
  bool has_wide_indices_;
  int bits_;  // That a code takes in memory.
  int rank_;
  int gathered_;
  int64_t index_count_;
  DataAxis axes_[kMostAxes] = {};
};

}  // namespace tenon::ops

#endif  // TENON_OPS_CONTRIB_BLOCK_GATHER_H_

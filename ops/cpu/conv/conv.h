// Convolution of channel-last images, [images, spatial..., channels], in float
// or double.
//
// It is a product whose rows are output pixels and whose columns are filters.
// The rows are read where they lie in the input, through a table of pointers
// that is filled for a block of pixels at a time. For a 1x1 kernel that is
// exactly a GEMM. In float, depthwise convolutions and other small groups have
// kernels of their own.

#ifndef TENON_OPS_CPU_CONV_CONV_H_
#define TENON_OPS_CPU_CONV_CONV_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "ops/cpu/conv/conv_operands.h"
#include "ops/cpu/conv/window.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct ProductPart;

template <typename T>
class PackedFilters {
 public:
  static Result<PackedFilters> Pack(const T* weights, const FilterShape& shape,
                                    ThreadPool& pool);

  // The same in the caller's memory, which starts on a multiple of kAlignment.
  static uint64_t Bytes(const FilterShape& shape);
  static void PackInto(const T* weights, const FilterShape& shape, T* packed,
                       ThreadPool& pool);

  const T* data() const { return reinterpret_cast<const T*>(data_.get()); }

 private:
  explicit PackedFilters(Buffer data) : data_(std::move(data)) {}

  Buffer data_;
};

template <typename T>
class ConvPlan {
 public:
  ConvPlan() = default;
  // For pools of at most `threads` threads.
  ConvPlan(const Window& window, const FilterShape& shape, int threads);

  uint64_t scratch_bytes() const { return scratch_bytes_; }

  // `scratch` starts on a multiple of kAlignment.
  void Run(const ConvOperands<T>& operands, std::byte* scratch,
           ThreadPool& pool) const;

  // Computes only these output pixels, of a convolution of one group, and gives
  // them the bits that Run would. Each thread takes so much scratch space.
  uint64_t listed_thread_bytes() const;
  void RunListed(const ConvOperands<T>& operands,
                 std::span<const int64_t> pixels, std::byte* scratch,
                 ThreadPool& pool) const;

 private:
  void RunPart(const ConvOperands<T>& operands, const ProductPart& part,
               std::byte* scratch) const;

  Window window_;
  FilterShape shape_;
  uint64_t thread_bytes_ = 0;
  uint64_t scratch_bytes_ = 0;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_CONV_H_

#include "ops/cpu/conv/conv.h"

#include <algorithm>
#include <type_traits>

#include "ops/cpu/conv/depthwise.h"
#include "ops/cpu/conv/depthwise_strips.h"
#include "ops/cpu/conv/small_groups.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/one_vector_product.h"
#include "ops/cpu/gemm/pack.h"
#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/gemm/weight_panels.h"
#include "ops/cpu/optional_algorithms.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kListedRows = 16 * kTileRows;

// A way to convolve float32 that is no GEMM.
struct DirectMethod {
  int64_t (*packed_elements)(const FilterShape& shape);
  void (*pack)(const float* weights, const FilterShape& shape, float* packed);
  void (*run)(const Window& window, const FilterShape& shape,
              const ConvOperands<float>& operands, std::byte* scratch,
              ThreadPool& pool);
};

constexpr DirectMethod kDepthwise = {
    [](const FilterShape& shape) { return shape.groups * shape.taps; },
    [](const float* weights, const FilterShape& shape, float* packed) {
      CopyToRows(weights, 1, shape.taps, shape.taps, shape.groups, packed,
                 shape.groups);
    },
    [](const Window& window, const FilterShape& shape,
       const ConvOperands<float>& operands, std::byte* scratch,
       ThreadPool& pool) {
      const Depthwise depthwise = {shape.groups, operands.input,
                                   operands.packed_filters, operands.output,
                                   operands.epilogue};
      if (ConvolveInStrips(depthwise, window, pool)) return;
      ForEachWindowSpan(
          window, shape.groups, scratch, pool,
          [&](const WindowSpan& span) { ConvolveDepthwise(depthwise, span); });
    }};

SmallGroups SmallGroupsOf(const FilterShape& shape) {
  return {shape, PanelFormatOf<float>().lanes};
}

constexpr DirectMethod kSmallGroups = {
    [](const FilterShape& shape) {
      return SmallGroupsOf(shape).packed_elements();
    },
    [](const float* weights, const FilterShape& shape, float* packed) {
      SmallGroupsOf(shape).Pack(weights, packed);
    },
    [](const Window& window, const FilterShape& shape,
       const ConvOperands<float>& operands, std::byte* scratch,
       ThreadPool& pool) {
      const SmallGroups groups = SmallGroupsOf(shape);
      ForEachWindowSpan(
          window,
          shape.groups * shape.filters * std::max<int64_t>(shape.channels, 1),
          scratch, pool,
          [&](const WindowSpan& span) { groups.Convolve(operands, span); });
    }};

}  // namespace

TENON_OPTIONAL_ALGORITHM(Depthwise, &kDepthwise)
TENON_OPTIONAL_ALGORITHM(SmallGroups, &kSmallGroups)
TENON_OPTIONAL_ALGORITHM(OneVectorProduct, &MultiplyOneVector)

namespace {

// Null for the GEMM.
template <typename T>
const DirectMethod* MethodFor(const FilterShape& shape) {
  if (!std::is_same_v<T, float> || shape.groups <= 1 || shape.filters == 0)
    return nullptr;
  if (shape.filters == 1 && shape.channels == 1) return ReachDepthwise();
  if (SmallGroups{shape, kMostLanes}.groups_per_vector() <= 1) return nullptr;
  const DirectMethod* const method = ReachSmallGroups();
  return SmallGroupsOf(shape).groups_per_vector() > 1 ? method : nullptr;
}

template <typename T>
void MultiplyGroup(const FilterShape& shape, const BlockProduct<T>& product) {
  if constexpr (std::is_same_v<T, float>) {
    if (shape.groups > 1 && shape.filters <= kMostLanes) {
      const auto multiply = ReachOneVectorProduct();
      if (multiply != nullptr && IsOneVectorProduct(product))
        return multiply(product);
    }
  }
  Multiply(product);
}

template <typename T>
int64_t GroupElements(const FilterShape& shape) {
  return PackedElements<T>(shape.taps * shape.channels, shape.filters);
}

// The panels of all groups are followed by one element, which is 1 if the
// weights are known to be finite.
template <typename T>
bool AreFinite(const T* panels, const FilterShape& shape) {
  return panels[shape.groups * GroupElements<T>(shape)] != 0;
}

// The rows of the product for a block of output pixels, in one thread's scratch
// space. A run is the channels of one tap. Where those are few, as in a
// network's first layer, it is a whole line of taps instead, and only the lines
// that cross a border are copied.
template <typename T>
class PatchTable {
 public:
  PatchTable(const Window& window, const FilterShape& shape)
      : window_(window),
        channels_(shape.groups * shape.channels),
        run_taps_(JoinsTaps(window, shape) ? window.axes.back().kernel : 1),
        runs_(shape.taps / run_taps_),
        rows_(std::min(kBlockRows, window.images * window.output_pixels())) {}

  int64_t runs() const { return runs_; }
  int64_t run_taps() const { return run_taps_; }

  uint64_t bytes() const {
    const int64_t copies = run_taps_ > 1 ? rows_ * runs_ : 0;
    return RoundUp(window_.most_taps() * sizeof(Tap) +
                       rows_ * runs_ * sizeof(T*) +
                       (1 + copies) * run_taps_ * channels_ * sizeof(T),
                   kAlignment);
  }

  // Row i is for pixel first + i, or with `listed` for listed[first + i].
  const T* const* Fill(const T* input, int64_t first, int64_t rows,
                       std::byte* scratch,
                       const int64_t* listed = nullptr) const {
    Tap* const taps = reinterpret_cast<Tap*>(scratch);
    const T** table = reinterpret_cast<const T**>(taps + window_.most_taps());
    T* const zeros = reinterpret_cast<T*>(table + rows_ * runs_);
    T* copies = std::fill_n(zeros, run_taps_ * channels_, T());
    std::fill_n(table, rows * runs_, zeros);
    for (int64_t row = 0, count = 0; row < rows; row += count) {
      const int64_t pixel = listed != nullptr ? listed[first + row] : first;
      count = listed != nullptr ? 1 : rows;
      while (row + count < rows && listed[first + row + count] == pixel + count)
        ++count;
      ForEachWindowSpan(
          window_, pixel, pixel + count, taps, [&](const WindowSpan& span) {
            FillWindowSpan(input, span,
                           table + (row + span.output - pixel) * runs_, copies);
          });
    }
    return table;
  }

 private:
  static bool JoinsTaps(const Window& window, const FilterShape& shape) {
    constexpr int64_t kFewChannels = 16, kFewFilters = 8;
    // With few filters, a step takes a whole vector of channels.
    const int64_t most_channels =
        shape.filters <= kFewFilters ? 4 * kFewChannels : kFewChannels;
    return shape.groups == 1 && shape.channels <= most_channels &&
           window.axes.back().dilation == 1;
  }

  void FillWindowSpan(const T* input, const WindowSpan& span, const T** table,
                      T*& copies) const {
    const int64_t inside = std::min(run_taps_, span.line_taps);
    for (size_t i = 0; i < span.taps.size(); i += inside) {
      const Tap& tap = span.taps[i];
      const T* run = input + tap.pixel * channels_;
      if (inside < run_taps_) {
        // A window on a border is alone in its span.
        std::fill_n(copies, run_taps_ * channels_, T());
        std::copy_n(run, inside * channels_,
                    copies + tap.index % run_taps_ * channels_);
        run = copies;
        copies += run_taps_ * channels_;
      }
      const T** entries = table + tap.index / run_taps_;
      for (int64_t j = 0; j < span.count; ++j) {
        entries[j * runs_] = run + j * span.step * channels_;
      }
    }
  }

  const Window& window_;
  const int64_t channels_;
  const int64_t run_taps_;
  const int64_t runs_;
  const int64_t rows_;
};

}  // namespace

template <typename T>
Result<PackedFilters<T>> PackedFilters<T>::Pack(const T* weights,
                                                const FilterShape& shape,
                                                ThreadPool& pool) {
  TENON_ASSIGN(Buffer data, Host().Allocate(Bytes(shape)));
  PackInto(weights, shape, reinterpret_cast<T*>(data.get()), pool);
  return PackedFilters(std::move(data));
}

template <typename T>
uint64_t PackedFilters<T>::Bytes(const FilterShape& shape) {
  const DirectMethod* const method = MethodFor<T>(shape);
  return sizeof(T) * (method != nullptr
                          ? method->packed_elements(shape)
                          : shape.groups * GroupElements<T>(shape) + 1);
}

template <typename T>
void PackedFilters<T>::PackInto(const T* weights, const FilterShape& shape,
                                T* packed, ThreadPool& pool) {
  constexpr bool kIsFloat = std::is_same_v<T, float>;
  if constexpr (kIsFloat) {
    if (const DirectMethod* const method = MethodFor<T>(shape))
      return method->pack(weights, shape, packed);
  }
  const int64_t depth = shape.channels * shape.taps;
  bool is_finite = kIsFloat;
  for (int64_t group = 0; group < shape.groups; ++group) {
    const PackSource<T> source = {
        .data = weights + group * shape.filters * depth,
        .columns = shape.filters,
        .runs = shape.taps,
        .run_length = shape.channels,
        .run_stride = 1,
        .row_stride = shape.taps,
        .column_stride = depth};
    if constexpr (kIsFloat) {
      is_finite &= PackWeightPanels(source, packed, pool);
    } else {
      PackPanels(source, packed, pool);
    }
    packed += GroupElements<T>(shape);
  }
  *packed = is_finite ? 1 : 0;
}

template <typename T>
ConvPlan<T>::ConvPlan(const Window& window, const FilterShape& shape,
                      int threads)
    : window_(window), shape_(shape) {
  if (MethodFor<T>(shape) != nullptr) {
    scratch_bytes_ = WindowSpanScratchBytes(window, threads);
  } else {
    thread_bytes_ = PatchTable<T>(window, shape).bytes();
    scratch_bytes_ = threads * thread_bytes_;
  }
}

template <typename T>
void ConvPlan<T>::Run(const ConvOperands<T>& operands, std::byte* scratch,
                      ThreadPool& pool) const {
  if constexpr (std::is_same_v<T, float>) {
    if (const DirectMethod* const method = MethodFor<T>(shape_))
      return method->run(window_, shape_, operands, scratch, pool);
  }
  // A part takes its columns from every group, so that they share one table.
  ForEachPart({.rows = window_.images * window_.output_pixels(),
               .columns = shape_.filters,
               .depth = shape_.groups * shape_.channels * shape_.taps},
              PanelFormatOf<T>().width, pool,
              [&](const ProductPart& part, int thread) {
                RunPart(operands, part, scratch + thread * thread_bytes_);
              });
}

template <typename T>
void ConvPlan<T>::RunPart(const ConvOperands<T>& operands,
                          const ProductPart& part, std::byte* scratch) const {
  const PatchTable<T> patches(window_, shape_);
  const int64_t output_channels = shape_.groups * shape_.filters;
  const int64_t group_elements = GroupElements<T>(shape_);
  const T* const panels =
      operands.packed_filters + part.column * shape_.channels * shape_.taps;
  const bool is_finite = AreFinite(operands.packed_filters, shape_);
  ForEachRowBlock(part, [&](int64_t row, int64_t rows) {
    const T* const* table = patches.Fill(operands.input, row, rows, scratch);
    for (int64_t group = 0; group < shape_.groups; ++group) {
      const int64_t column = group * shape_.filters + part.column;
      const BlockProduct<T> product = {
          .rows = rows,
          .columns = part.columns,
          .runs = patches.runs(),
          .run_length = patches.run_taps() * shape_.channels,
          .a = table,
          .a_offset = group * shape_.channels,
          .b = panels + group * group_elements,
          .c = operands.output + row * output_channels + column,
          .c_stride = output_channels,
          .epilogue = operands.epilogue.From(row, column),
          .b_is_finite = is_finite,
          .has_all_columns = part.columns == shape_.filters,
          .b_continues = rows == part.rows || group + 1 < shape_.groups};
      MultiplyGroup(shape_, product);
    }
  });
}

template <typename T>
uint64_t ConvPlan<T>::listed_thread_bytes() const {
  return thread_bytes_ +
         kListedRows * RoundUp(shape_.filters * sizeof(T), kAlignment);
}

template <typename T>
void ConvPlan<T>::RunListed(const ConvOperands<T>& operands,
                            std::span<const int64_t> pixels, std::byte* scratch,
                            ThreadPool& pool) const {
  const PatchTable<T> patches(window_, shape_);
  const int64_t depth = shape_.channels * shape_.taps;
  const auto run_part = [&](const ProductPart& part, int thread) {
    std::byte* const own = scratch + thread * listed_thread_bytes();
    // The rows of a product are evenly spaced, so it is made here. They are
    // padded, or a narrow part would pass for a C of few columns.
    const int64_t stride = RoundUp(part.columns, kAlignment / sizeof(T));
    T* const sums = reinterpret_cast<T*>(own + thread_bytes_);
    const auto run_block = [&](int64_t row, int64_t rows) {
      Epilogue<T> epilogue = operands.epilogue.From(0, part.column);
      if (epilogue.residual != nullptr) {
        for (int64_t i = 0; i < rows; ++i)
          std::copy_n(epilogue.From(pixels[row + i], 0).residual, part.columns,
                      sums + i * stride);
        epilogue.residual = sums;
        epilogue.residual_stride = stride;
      }
      Multiply<T>(
          {.rows = rows,
           .columns = part.columns,
           .runs = patches.runs(),
           .run_length = patches.run_taps() * shape_.channels,
           .a = patches.Fill(operands.input, row, rows, own, pixels.data()),
           .b = operands.packed_filters + part.column * depth,
           .c = sums,
           .c_stride = stride,
           .epilogue = epilogue,
           .b_is_finite = AreFinite(operands.packed_filters, shape_)});
      for (int64_t i = 0; i < rows; ++i)
        std::copy_n(
            sums + i * stride, part.columns,
            operands.output + pixels[row + i] * shape_.filters + part.column);
    };
    ForEachRowBlock(part, run_block, kListedRows);
  };
  ForEachPart(
      {.rows = std::ssize(pixels), .columns = shape_.filters, .depth = depth},
      PanelFormatOf<T>().width, pool, run_part);
}

template class PackedFilters<float>;
template class PackedFilters<double>;
template class ConvPlan<float>;
template class ConvPlan<double>;

}  // namespace tenon::cpu

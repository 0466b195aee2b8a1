// The vector kernels under many_queries.h. They work on panels: matrices with a
// column for each row of a block, whose `width` is a whole number of vectors.

#ifndef TENON_OPS_CPU_ATTENTION_PANEL_KERNELS_H_
#define TENON_OPS_CPU_ATTENTION_PANEL_KERNELS_H_

#include <array>
#include <cstdint>

#include "ops/cpu/attention/kv_format.h"

namespace tenon::cpu {

// The rows of a product's result are padded to a multiple of this.
inline constexpr int64_t kMostProductRows = 8;

// c = alpha * a * b, or else a * b + c * keep, where b and c are panels.
struct PanelProduct {
  // Element (i, k) is a[i * row_stride + k * depth_stride].
  const float* a;
  int64_t row_stride;
  int64_t depth_stride;
  int64_t rows;
  int64_t depth;
  const float* b;
  float* c;
  float alpha;
  // A factor for each column. It may be null.
  const float* keep;
  // What the next product reads as `a`, and the bytes in each of its rows.
  KvRows upcoming;
  int64_t upcoming_bytes;
};

// Each array has an element for each column.
struct OnlineSoftmax {
  float* largest;  // Of the scores so far.
  float* tops;     // As in PartialAttention, as are the sums.
  float* sums;
  // What the last tile's change of the largest makes of the earlier weights.
  float* keep;
};

struct PanelKernels {
  int64_t lanes;
  int64_t most_width;
  // By the vectors in a row of the panels, less one.
  std::array<void (*)(const PanelProduct& product), 4> multiply;
  // target[j * stride + i] = rows[i][j], for a vector's worth of rows.
  void (*transpose)(const float* const* rows, int64_t columns, float* target,
                    int64_t stride);
  // Sets each column to -inf before its row `begins` and from its row `ends`
  // on.
  void (*hide)(float* scores, int64_t keys, int64_t width, const float* begins,
               const float* ends);
  // Turns a tile's scores into weights.
  void (*weigh)(float* scores, int64_t keys, int64_t width,
                const OnlineSoftmax& softmax);
  bool (*is_all_zero)(const float* row, int64_t count);
};

const PanelKernels& ChoosePanelKernels();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_PANEL_KERNELS_H_

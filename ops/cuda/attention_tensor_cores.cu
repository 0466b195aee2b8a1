// Attention of 16-bit floats on tensor cores. A warp has 16 rows, whose scores
// stay in the registers that the second product reads them from.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "ops/cuda/attention_tile.h"
#include "ops/cuda/tensor_core.h"

namespace tenon::cuda {
namespace {

constexpr int kWarps = 4, kThreads = kWarps * kWarp;
// The elements that are copied at once.
constexpr int kChunk = 8;
constexpr int kLargestHead = 256;

// Good to far more bits than a weight keeps.
__device__ __forceinline__ float FastExp(float x) {
#ifdef __CUDA_ARCH__
  constexpr float kLog2E = 1.44269504F;
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * kLog2E));
  return power;
#else
  return std::exp(x);
#endif
}

// What one thread works out of a row for all, which spares them registers.
struct RowFacts {
  int64_t q;
  int64_t y;
  int64_t mask;
  KeyInterval visible;
  float sink;
  bool exists;
};

// Heads are padded to kSize. With kManyRows each warp has its own rows. With
// kFewRows each has its own keys, and their results are merged at the end.
template <Half T, int kSize, int kRows>
class TensorCoreAttention {
 public:
  static constexpr int kKeyWarps = kManyRows / kRows;
  // As many as registers and shared memory allow.
  static constexpr int kKeysOfWarp =
      kRows == kManyRows ? (kSize <= 128 ? 64 : 32) : (kSize <= 64 ? 32 : 16);
  static constexpr int kKeys = kKeysOfWarp * kKeyWarps;
  using Tile = AttentionTile<kRows, kKeys, kSize>;
  // The padding puts the eight lines of a matrix on different banks.
  using Line = T[kSize + kChunk];
  struct Shared {
    Line queries[kRows];
    Line keys[kKeys];
    Line values[kKeys];
    RowFacts rows[kRows];
  };

  __device__ __forceinline__ static void Run(const AttentionWork& work) {
    const Tile tile(work);
    if (!tile.is_idle()) TensorCoreAttention(work, tile).Attend();
  }

 private:
  // Tiles of 16 rows and 8 keys, as MultiplyTiles lays them out.
  using Scores = float[kKeysOfWarp / 8][4];
  static constexpr int kChunks = kSize / kChunk;

  __device__ TensorCoreAttention(const AttentionWork& work, const Tile& tile)
      : work_(work), given_(work.given), tile_(tile) {}

  __device__ static Shared& shared() { return *DynamicShared<Shared>(); }
  __device__ static int Lane() { return threadIdx.x % kWarp; }
  __device__ static int FirstRow() {
    return kKeyWarps == 1 ? threadIdx.x / kWarp * 16 : 0;
  }
  __device__ static int FirstKey() {
    return kKeyWarps == 1 ? 0 : threadIdx.x / kWarp * kKeysOfWarp;
  }
  // A thread has two rows, and two neighbouring columns of each tile.
  __device__ static int Row(int i) { return FirstRow() + Lane() / 4 + 8 * i; }
  __device__ static int Column() { return 2 * (Lane() % 4); }

  // The values arrive while the keys are multiplied, and the next keys while
  // the values are.
  __device__ __forceinline__ void Attend() {
    const KeyInterval keys = tile_.keys();
    if (keys.begin < keys.end) {
      Stage(shared().keys, given_.k, given_.shape.k, keys.begin);
      Stage(shared().values, given_.v, given_.shape.v, keys.begin);
    }
    if (const int row = threadIdx.x; row < kRows) {
      shared().rows[row] = {tile_.RowOffset(given_.shape.q, row),
                            tile_.RowOffset(given_.shape.y, row),
                            tile_.RowOffset(work_.mask_strides, row),
                            tile_.Visible(row),
                            tile_.Sink(row),
                            row < tile_.rows()};
    }
    __syncthreads();
    if (keys.begin < keys.end) StageQueries();
    for (int key = keys.begin; key < keys.end; key += kKeys) {
      WaitForCopies<0>();
      __syncthreads();
      if (key > keys.begin)
        Stage(shared().values, given_.v, given_.shape.v, key);
      Scores scores = {};
      Multiply(scores);
      Adjust(key + FirstKey(), scores);
      WaitForCopies<0>();
      __syncthreads();
      if (key + kKeys < keys.end)
        Stage(shared().keys, given_.k, given_.shape.k, key + kKeys);
      Weigh(scores);
      AddValues(scores);
    }
    if constexpr (kKeyWarps == 1) {
      StoreRows();
    } else {
      MergeWarps();
    }
  }

  __device__ __forceinline__ void StageQueries() const {
    const int column = threadIdx.x % kChunks * kChunk;
    const bool inside = column < given_.shape.q.size;
    const T* const q = static_cast<const T*>(given_.q) + (inside ? column : 0);
#pragma unroll
    for (int i = 0; i < kRows; i += kThreads / kChunks) {
      const int row = threadIdx.x / kChunks + i;
      CopyAsync(&shared().queries[row][column], q + shared().rows[row].q,
                inside);
    }
    CommitCopies();
  }

  // What lies past the tile's keys is not read, since it may be NaN.
  __device__ __forceinline__ void Stage(Line (&target)[kKeys], const void* data,
                                        const HeadLayout& layout,
                                        int first_key) const {
    constexpr int kStep = kThreads / kChunks;
    const int line = threadIdx.x / kChunks,
              column = threadIdx.x % kChunks * kChunk;
    const int count =
        column < layout.size ? tile_.keys().end - first_key - line : 0;
    const T* source = static_cast<const T*>(data) +
                      tile_.KeyOffset(layout, first_key + line) + column;
#pragma unroll
    for (int i = 0; i < kKeys; i += kStep, source += kStep * layout.per_token)
      CopyAsync(&target[line + i][column], source, i < count);
    CommitCopies();
  }

  __device__ __forceinline__ static void Multiply(Scores& scores) {
    const T* const queries =
        &shared().queries[FirstRow() + Lane() % 16][Lane() / 16 * 8];
    const Line* const keys =
        &shared().keys[FirstKey() + Lane() / 16 * 8 + Lane() % 8];
#pragma unroll
    for (int term = 0; term < kSize; term += 16) {
      uint32_t a[4], b[4];
      LoadTiles<false>(a, queries + term);
#pragma unroll
      for (int j = 0; j < kKeysOfWarp / 8; j += 2) {
        LoadTiles<false>(b, &keys[8 * j][term + (Lane() & 8)]);
        MultiplyTiles<T>(scores[j], a, b[0], b[1]);
        MultiplyTiles<T>(scores[j + 1], a, b[2], b[3]);
      }
    }
  }

  // Calls `visit(score, i, key)` for Row(i). Keys count from the thread's
  // first.
  template <typename Visit>
  __device__ __forceinline__ static void ForEachScore(Scores& scores,
                                                      Visit visit) {
#pragma unroll
    for (int n = 0; n < kKeysOfWarp / 2; ++n)
      visit(scores[n / 4][n % 4], n % 4 / 2, n / 4 * 8 + n % 2);
  }

  __device__ __forceinline__ void Adjust(int first_key, Scores& scores) const {
    const auto scale = static_cast<float>(given_.scale);
    ForEachScore(scores, [&](float& score, int, int) { score *= scale; });
    if (const float cap = given_.softcap; cap != 0) {
      const float inverse = 1 / cap;
      ForEachScore(scores, [&](float& score, int, int) {
        score = cap * std::tanh(score * inverse);
      });
    }
    if (work_.mask.data != nullptr) AddMask(first_key, scores);
    const KeyInterval visible[2] = {shared().rows[Row(0)].visible,
                                    shared().rows[Row(1)].visible};
    if (first_key >= visible[1].begin &&
        first_key + kKeysOfWarp <= visible[0].end)
      return;
    ForEachScore(scores, [&](float& score, int i, int key) {
      if (!visible[i].Contains(first_key + Column() + key))
        score = kLowest<float>;
    });
  }

  __device__ __forceinline__ void AddMask(int first_key, Scores& scores) const {
    const int first = tile_.mask_column() + first_key + Column();
    const ElementType type = work_.mask.type;
    if (type == ElementType::kBool) return AddEntries<uint8_t>(first, scores);
    if (type == ElementType::kFloat32) return AddEntries<float>(first, scores);
    const T* const rows[2] = {MaskRow<T>(0) + first, MaskRow<T>(1) + first};
    if (first + kKeysOfWarp - 6 > work_.mask_length ||
        !Pack<T, 2>::Aligns(rows[0]) || !Pack<T, 2>::Aligns(rows[1]))
      return AddEntries<T>(first, scores);
    ForEachScore(scores, [&](float& score, int i, int key) {
      const auto* const pairs = reinterpret_cast<const uint32_t*>(rows[i]);
      AddBias(WidenFromPair<T>(pairs[key / 2], key % 2), score);
    });
  }

  // The keys past the mask's end get its last entry. They are hidden later,
  // unless that is its only one.
  template <typename Entry>
  __device__ __forceinline__ void AddEntries(int first, Scores& scores) const {
    const Entry* const rows[2] = {MaskRow<Entry>(0), MaskRow<Entry>(1)};
    const int length = work_.mask_length;
    const Entry lasts[2] = {rows[0][length - 1], rows[1][length - 1]};
    ForEachScore(scores, [&](float& score, int i, int key) {
      Entry entry = lasts[i];
      if (key < length - first) entry = (rows[i] + first)[key];
      if constexpr (std::same_as<Entry, uint8_t>) {
        if (entry == 0) score = kLowest<float>;
      } else {
        AddBias(Widen(entry), score);
      }
    });
  }

  template <typename Entry>
  __device__ const Entry* MaskRow(int i) const {
    return static_cast<const Entry*>(work_.mask.data) +
           shared().rows[Row(i)].mask;
  }

  __device__ void AddBias(float bias, float& score) const {
    score = bias <= work_.hiding_bias ? kLowest<float> : score + bias;
  }

  // Turns scores into weights, and takes the sums so far to the same maximum.
  __device__ __forceinline__ void Weigh(Scores& scores) {
    float tops[2] = {tops_[0], tops_[1]}, bases[2], shrinkages[2];
    ForEachScore(scores, [&](float score, int i, int) {
      tops[i] = std::fmax(tops[i], score);
    });
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      tops[i] = std::fmax(tops[i], __shfl_xor_sync(kWholeWarp, tops[i], 1));
      tops[i] = std::fmax(tops[i], __shfl_xor_sync(kWholeWarp, tops[i], 2));
      bases[i] = SoftmaxBase(tops[i]);
      shrinkages[i] = FastExp(tops_[i] - bases[i]);
      tops_[i] = tops[i];
      totals_[2 * i] *= shrinkages[i];
    }
    ForEachScore(scores, [&](float& score, int i, int) {
      score = FastExp(score - bases[i]);
    });
#pragma unroll
    for (int n = 0; n < kSize / 2; ++n)
      sums_[n / 4][n % 4] *= shrinkages[n % 4 / 2];
  }

  __device__ __forceinline__ void AddValues(const Scores& weights) {
    const Line* const values = &shared().values[FirstKey() + Lane() % 16];
    const uint32_t ones = NarrowPair<T>(1, 1);
#pragma unroll
    for (int j = 0; j < kKeysOfWarp / 8; j += 2) {
      uint32_t a[4], b[4];
#pragma unroll
      for (int n = 0; n < 4; ++n)
        a[n] = NarrowPair<T>(weights[j + n / 2][n % 2 * 2],
                             weights[j + n / 2][n % 2 * 2 + 1]);
      // The total is of the weights as they are rounded, so a mean stays one.
      MultiplyTiles<T>(totals_, a, ones, ones);
#pragma unroll
      for (int n = 0; n < kSize / 8; n += 2) {
        LoadTiles<true>(b, &values[8 * j][8 * n + Lane() / 16 * 8]);
        MultiplyTiles<T>(sums_[n], a, b[0], b[1]);
        MultiplyTiles<T>(sums_[n + 1], a, b[2], b[3]);
      }
    }
  }

  // Through the warp's lines of the queries, so that whole chunks are stored.
  __device__ __forceinline__ void StoreRows() const {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const float normalizer = tile_.Normalizer(tops_[i], totals_[2 * i],
                                                shared().rows[Row(i)].sink);
      auto* const pairs =
          reinterpret_cast<uint32_t*>(&shared().queries[Row(i)][Column()]);
#pragma unroll
      for (int n = 0; n < kSize / 8; ++n)
        pairs[4 * n] =
            NarrowPair<T>(Tile::Normalized(sums_[n][2 * i], normalizer),
                          Tile::Normalized(sums_[n][2 * i + 1], normalizer));
    }
    __syncwarp();
    const int column = Lane() % kChunks * kChunk;
    if (column >= given_.shape.y.size) return;
#pragma unroll
    for (int i = 0; i < 16; i += kWarp / kChunks) {
      const int row = FirstRow() + Lane() / kChunks + i;
      if (shared().rows[row].exists)
        Pack<T, kChunk>::At(&shared().queries[row][column])
            .Store(static_cast<T*>(given_.y) + shared().rows[row].y + column);
    }
  }

  __device__ __forceinline__ void MergeWarps() const {
    constexpr int kPitch = Tile::kPartPitch;
    static_assert(kWarps * kRows * kPitch * sizeof(float) <= sizeof(Shared));
    float* const parts = DynamicShared<float>();
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      float* const row =
          parts + (threadIdx.x / kWarp * kRows + Row(i)) * kPitch;
#pragma unroll
      for (int n = 0; n < kSize / 8; ++n)
        Pack<float, 2>{sums_[n][2 * i], sums_[n][2 * i + 1]}.Store(row + 8 * n +
                                                                   Column());
      if (Column() == 0)
        Pack<float, 2>{tops_[i], totals_[2 * i]}.Store(row + kSize);
    }
    __syncthreads();
    tile_.Merge(parts, kWarps,
                [&](int row, int column, const PartialResult& result) {
                  tile_.Deliver(row, column, result);
                });
    if (tile_.is_split()) tile_.MergeSplits();
  }

  const AttentionWork& work_;
  const Attention& given_;
  const Tile& tile_;
  // The largest scores so far, and the sums of the weights and of the weighted
  // values. Of the former's tile, only the even elements are kept up.
  float tops_[2] = {kLowest<float>, kLowest<float>};
  float totals_[4] = {};
  float sums_[kSize / 8][4] = {};
};

template <Half T, int kSize, int kRows>
__global__ void __launch_bounds__(kThreads, kLargestHead / kSize)
    TensorCoreAttentionKernel(const __grid_constant__ AttentionWork work) {
  TensorCoreAttention<T, kSize, kRows>::Run(work);
}

template <Half T, int kSize, int kRows>
Status RunTiles(const AttentionWork& work, Stream& stream) {
  using Kernel = TensorCoreAttention<T, kSize, kRows>;
  return LaunchTiles(TensorCoreAttentionKernel<T, kSize, kRows>,
                     Kernel::Tile::kShape, kThreads,
                     sizeof(typename Kernel::Shared), work, stream);
}

template <Half T, int kSize = 64>
Status RunPadded(const AttentionWork& work, Stream& stream) {
  if constexpr (kSize < kLargestHead) {
    const AttentionShape& shape = work.given.shape;
    if (std::max(shape.k.size, shape.v.size) > kSize)
      return RunPadded<T, 2 * kSize>(work, stream);
  }
  return PrefersFewRows(work, stream)
             ? RunTiles<T, kSize, kFewRows>(work, stream)
             : RunTiles<T, kSize, kManyRows>(work, stream);
}

bool HasWholeChunks(const void* data, const HeadLayout& layout) {
  const int64_t all =
      layout.per_sample | layout.per_head | layout.per_token | layout.size;
  return reinterpret_cast<uintptr_t>(data) % 16 == 0 && all % kChunk == 0 &&
         layout.size > 0 && layout.size <= kLargestHead;
}

}  // namespace

bool SuitsTensorCores(const AttentionWork& work) {
  const Attention& given = work.given;
  const ElementType type = given.type, mask = work.mask.type;
  return (type == ElementType::kFloat16 || type == ElementType::kBFloat16) &&
         given.v_type == type && given.scores == nullptr &&
         (work.mask.data == nullptr || mask == type ||
          mask == ElementType::kFloat32 || mask == ElementType::kBool) &&
         HasWholeChunks(given.q, given.shape.q) &&
         HasWholeChunks(given.k, given.shape.k) &&
         HasWholeChunks(given.v, given.shape.v) &&
         HasWholeChunks(given.y, given.shape.y);
}

Status RunOnTensorCores(const AttentionWork& work, Stream& stream) {
  NotePath("tensor cores");
  return work.given.type == ElementType::kFloat16
             ? RunPadded<Float16>(work, stream)
             : RunPadded<BFloat16>(work, stream);
}

}  // namespace tenon::cuda

#include "ops/cuda/kv_cache.h"

#include <algorithm>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/team.h"

namespace tenon::cuda {
namespace {

// A count that is not allowed gives false, and a step without keys.
template <typename T>
__device__ bool StepOf(const CacheUpdate<T>& update, int64_t sample,
                       CacheStep& step) {
  int64_t tokens = update.extra_tokens;
  if (update.counts != nullptr)
    tokens += update.counts[sample * update.counts_stride];
  const bool allowed = update.rule.Allows(tokens);
  step = allowed ? update.rule.For(tokens) : CacheStep{};
  return allowed;
}

// Whole rows of one cache, which go to another.
template <typename T>
struct RowCopy {
  // Sets the sizes of the work.
  RowCopy& Divide() {
    using Chunk = Pack<T, kPackWidth<T>>;
    const bool packs = to.size % kPackWidth<T> == 0 && Chunk::Aligns(source) &&
                       Chunk::Aligns(target);
    width = packs ? kPackWidth<T> : 1;
    blocks_of_head = CeilDiv(to.length * to.size, int64_t{width} * kBlock);
    blocks = target != nullptr ? to.batch * to.heads * blocks_of_head : 0;
    return *this;
  }

  __device__ int64_t Sample(unsigned block) const {
    return block / blocks_of_head / to.heads;
  }

  // The target's rows before `copied` come from the source's `shift` later.
  // Those from `free` on are free.
  __device__ void Run(unsigned block, int64_t shift, int64_t copied,
                      int64_t free) const {
    using Chunk = Pack<T, kPackWidth<T>>;
    const int64_t head = block / blocks_of_head,
                  i = (block % blocks_of_head * kBlock + threadIdx.x) * width;
    const bool is_free = i >= free * to.size;
    if (i >= to.length * to.size ||
        (is_free ? free_rows == FreeRows::kUntouched : i >= copied * to.size))
      return;
    T* const into = target + head * to.length * to.size + i;
    const bool reads = !is_free || free_rows == FreeRows::kPast;
    const int64_t from = (head * source_rows + shift) * to.size + i;
    if (width == 1) {
      *into = reads ? source[from] : T{};
    } else {
      (reads ? Chunk::At(source + from) : Chunk{}).Store(into);
    }
  }

  const T* source;
  int64_t source_rows;
  T* target;
  HeadLayout to;
  FreeRows free_rows;
  int width;
  int64_t blocks_of_head;
  int64_t blocks;
};

// The first block describes the samples to the attention. Then come those in
// which a warp has a new vector, and those that copy the past.
template <typename T>
struct UpdateWork {
  CacheUpdate<T> update;
  int* counters;
  int counter_count;
  int64_t vectors[3];
  int64_t vector_blocks;
  RowCopy<T> copies[2];
};

template <typename T>
__device__ void Describe(const UpdateWork<T>& work) {
  const CacheUpdate<T>& update = work.update;
  for (int i = threadIdx.x; i < work.counter_count; i += kBlock)
    work.counters[i] = 0;
  for (int64_t i = threadIdx.x; i < update.q.from.batch; i += kBlock) {
    CacheStep step;
    if (!StepOf(update, i, step)) update.faults.Refuse(update.bad_count);
    update.cached[i] = {static_cast<int32_t>(step.keys),
                        static_cast<int32_t>(step.position - step.dropped),
                        static_cast<int32_t>(step.dropped)};
  }
}

// The reciprocal of the root mean square of a vector that a warp shares.
template <typename T>
__device__ float InverseRms(const T* x, int64_t size, float epsilon) {
  float squares = 0;
  for (int64_t i = threadIdx.x % kWarp; i < size; i += kWarp)
    squares += Widen(x[i]) * Widen(x[i]);
  return rsqrtf(CombineInWarp(squares, Plus()) / size + epsilon);
}

template <typename T>
__device__ void PlaceVector(const CacheUpdate<T>& update,
                            const typename CacheUpdate<T>::Part& part,
                            int64_t vector) {
  const HeadLayout& from = part.from;
  const int64_t head = vector % from.heads,
                token = vector / from.heads % from.length,
                sample = vector / from.heads / from.length;
  CacheStep step;
  if (!StepOf(update, sample, step)) return;
  int64_t pairs = 0, angles = 0;
  if (part.rotates) {
    const int64_t row = update.positions.At(update.rule, step, sample, token);
    if (row < 0 || row >= update.rotary_rows)
      return update.faults.Report(Fault::Kind::kIndex, row, update.rotary_rows);
    pairs = update.pairs;
    angles = row * pairs;
  }
  const T* const x = part.source + from.Offset(sample, head, token);
  T* const y = part.target +
               part.to.Offset(sample, head,
                              &part == &update.q ? token : step.kept + token);
  const float factor =
      part.gains != nullptr ? InverseRms(x, from.size, part.epsilon) : 1;
  const auto read = [&](int64_t i) {
    const float element = Widen(x[i]);
    if (part.gains != nullptr) return element * factor * Widen(part.gains[i]);
    if (part.bias == nullptr) return element;
    return element + Widen(part.bias[head * from.size + i]);
  };
#pragma unroll 1
  for (int64_t i = threadIdx.x % kWarp; i < pairs; i += kWarp) {
    const int64_t first = update.interleaved ? 2 * i : i,
                  second = first + (update.interleaved ? 1 : pairs);
    const float cosine = Widen(update.cosines[angles + i]),
                sine = Widen(update.sines[angles + i]), a = read(first),
                b = read(second);
    y[first] = Narrow<T>(cosine * a - sine * b);
    y[second] = Narrow<T>(sine * a + cosine * b);
  }
#pragma unroll 2
  for (int64_t i = 2 * pairs + threadIdx.x % kWarp; i < from.size; i += kWarp)
    y[i] = Narrow<T>(read(i));
}

template <typename T>
__global__ void UpdateCacheKernel(const __grid_constant__ UpdateWork<T> work) {
  const CacheUpdate<T>& update = work.update;
  if (blockIdx.x == 0) return Describe(work);
  unsigned block = blockIdx.x - 1;
  if (block < work.vector_blocks) {
    int64_t vector = int64_t{block} * kWarpsInBlock + threadIdx.x / kWarp;
    int part = 0;
    for (; part < 3 && vector >= work.vectors[part]; ++part)
      vector -= work.vectors[part];
    if (part < 3)
      PlaceVector(update,
                  part == 0   ? update.q
                  : part == 1 ? update.k
                              : update.v,
                  vector);
    return;
  }
  block -= work.vector_blocks;
  const bool is_value = block >= work.copies[0].blocks;
  if (is_value) block -= work.copies[0].blocks;
  const RowCopy<T>& copy = work.copies[is_value ? 1 : 0];
  CacheStep step;
  if (StepOf(update, copy.Sample(block), step))
    copy.Run(block, 0, step.kept, step.kept + update.k.from.length);
}

template <typename T>
struct EvictionWork {
  CacheUpdate<T> update;
  RowCopy<T> copies[2];
};

template <typename T>
__global__ void EvictKernel(const __grid_constant__ EvictionWork<T> work) {
  const bool is_value = blockIdx.x >= work.copies[0].blocks;
  const unsigned block = blockIdx.x - (is_value ? work.copies[0].blocks : 0);
  const RowCopy<T>& copy = work.copies[is_value ? 1 : 0];
  CacheStep step;
  if (!StepOf(work.update, copy.Sample(block), step)) return;
  const int64_t rows = step.kept + work.update.rule.length - step.evicted;
  copy.Run(block, step.evicted, rows, rows);
}

}  // namespace

template <typename T>
Status CacheUpdate<T>::Run(Attention& attention, Stream& stream) const {
  const auto vectors = [](const Part& part) {
    const HeadLayout& from = part.from;
    return part.target != nullptr ? from.batch * from.heads * from.length : 0;
  };
  const auto copy = [&](const Part& part) {
    const bool in_place =
        part.past == part.target && part.to.length == rule.room;
    const bool is_needless =
        in_place || (rule.room == 0 && part.free_rows != FreeRows::kZeros);
    return RowCopy<T>{part.past, rule.room, is_needless ? nullptr : part.target,
                      part.to, part.free_rows}
        .Divide();
  };
  const UpdateWork<T> work = {
      *this,
      attention.splits.arrivals.In(attention.scratch),
      attention.splits.most_tiles,
      {vectors(q), vectors(k), vectors(v)},
      CeilDiv(vectors(q) + vectors(k) + vectors(v), kWarpsInBlock),
      {copy(k), copy(v)}};
  attention.cached = cached;
  attention.counters_are_zero = true;
  return Launch(
      stream, UpdateCacheKernel<T>,
      1 + work.vector_blocks + work.copies[0].blocks + work.copies[1].blocks,
      work);
}

template <typename T>
Status CacheUpdate<T>::Evict(T* keys, T* values, Stream& stream) const {
  const auto copy = [&](const Part& part, T* target) {
    const HeadLayout& whole = part.to;
    return RowCopy<T>{
        part.target, whole.length, target,
        HeadLayout::Of({whole.batch, whole.heads, rule.room, whole.size}),
        target == part.past ? FreeRows::kUntouched : FreeRows::kZeros}
        .Divide();
  };
  const EvictionWork<T> work = {*this, {copy(k, keys), copy(v, values)}};
  return Launch(stream, EvictKernel<T>,
                work.copies[0].blocks + work.copies[1].blocks, work);
}

template struct CacheUpdate<Float16>;
template struct CacheUpdate<BFloat16>;
template struct CacheUpdate<float>;

}  // namespace tenon::cuda

#include "ops/cuda/kv_cache.h"

#include <algorithm>
#include <initializer_list>

#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"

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

// The first block describes the samples to the attention. Then come those that
// place the new vectors, and those that copy the past.
template <typename T>
struct UpdateWork {
  CacheUpdate<T> update;
  int* counters;
  int counter_count;
  int64_t threads[3];  // For each part.
  int64_t part_blocks[3];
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

// One new vector. A thread takes kWidth of the pairs that rotate, or of the
// elements after them.
template <typename T, int kWidth>
class NewVector {
 public:
  using Part = typename CacheUpdate<T>::Part;

  __device__ static void Place(const CacheUpdate<T>& update, const Part& part,
                               int64_t thread) {
    const HeadLayout& from = part.from;
    const int64_t pairs = part.rotates ? update.pairs : 0,
                  threads = (from.size - pairs) / kWidth,
                  vector = thread / threads, i = thread % threads * kWidth;
    const int64_t head = vector % from.heads,
                  token = vector / from.heads % from.length,
                  sample = vector / from.heads / from.length;
    CacheStep step;
    if (!StepOf(update, sample, step)) return;
    const NewVector x(part, part.source + from.Offset(sample, head, token),
                      head);
    T* const y = part.target +
                 part.to.Offset(sample, head,
                                &part == &update.q ? token : step.kept + token);
    if (i >= pairs) return Store(x.Read(pairs + i), y + pairs + i);
    const int64_t row = update.positions.At(update.rule, step, sample, token);
    if (row < 0 || row >= update.rotary_rows)
      return update.faults.Report(Fault::Kind::kIndex, row, update.rotary_rows);
    const int64_t first = update.interleaved ? 2 * i : i,
                  second = first + (update.interleaved ? kWidth : pairs);
    Numbers a = x.Read(first), b = x.Read(second);
    const Numbers cosines = Load(update.cosines + row * pairs + i),
                  sines = Load(update.sines + row * pairs + i);
    if (update.interleaved) {
      Rotate<true>(cosines, sines, a, b);
    } else {
      Rotate<false>(cosines, sines, a, b);
    }
    Store(a, y + first);
    Store(b, y + second);
  }

 private:
  struct Numbers {
    float items[kWidth];
  };

  // Each thread reads all of a vector that is normalised, but from the cache.
  __device__ NewVector(const Part& part, const T* x, int64_t head)
      : part_(part), x_(x), head_(head) {
    if (part.gains == nullptr) return;
    float squares = 0;
#pragma unroll 4
    for (int64_t i = 0; i < part.from.size; i += kWidth) {
      for (const float each : Load(x + i).items) squares += each * each;
    }
    factor_ = rsqrtf(squares / part.from.size + part.epsilon);
  }

  __device__ static Numbers Load(const T* first) {
    const auto pack = Pack<T, kWidth>::At(first);
    Numbers numbers;
    for (int i = 0; i < kWidth; ++i) numbers.items[i] = Widen(pack.items[i]);
    return numbers;
  }

  __device__ static void Store(const Numbers& numbers, T* first) {
    Pack<T, kWidth> pack;
    for (int i = 0; i < kWidth; ++i)
      pack.items[i] = Narrow<T>(numbers.items[i]);
    pack.Store(first);
  }

  __device__ Numbers Read(int64_t first) const {
    Numbers x = Load(x_ + first);
    if (part_.gains != nullptr) {
      const Numbers gains = Load(part_.gains + first);
      for (int i = 0; i < kWidth; ++i) x.items[i] *= factor_ * gains.items[i];
    } else if (part_.bias != nullptr) {
      const Numbers bias = Load(part_.bias + head_ * part_.from.size + first);
      for (int i = 0; i < kWidth; ++i) x.items[i] += bias.items[i];
    }
    return x;
  }

  // Interleaved pairs run on from `a` into `b`.
  template <bool kInterleaved>
  __device__ static void Rotate(const Numbers& cosines, const Numbers& sines,
                                Numbers& a, Numbers& b) {
    const auto at = [&](int i) -> float& {
      return (i < kWidth ? a : b).items[i % kWidth];
    };
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      float &first = at(kInterleaved ? 2 * i : i),
            &second = at(kInterleaved ? 2 * i + 1 : kWidth + i);
      const float turned = cosines.items[i] * first - sines.items[i] * second;
      second = sines.items[i] * first + cosines.items[i] * second;
      first = turned;
    }
  }

  const Part& part_;
  const T* x_;
  int64_t head_;
  float factor_ = 1;
};

template <typename T, int kWidth>
__global__ void UpdateCacheKernel(const __grid_constant__ UpdateWork<T> work) {
  const CacheUpdate<T>& update = work.update;
  if (blockIdx.x == 0) return Describe(work);
  unsigned block = blockIdx.x - 1;
  int part = 0;
  for (; part < 3 && block >= work.part_blocks[part]; ++part)
    block -= work.part_blocks[part];
  if (part < 3) {
    const int64_t thread = int64_t{block} * kBlock + threadIdx.x;
    if (thread < work.threads[part])
      NewVector<T, kWidth>::Place(update,
                                  part == 0   ? update.q
                                  : part == 1 ? update.k
                                              : update.v,
                                  thread);
    return;
  }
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

template <typename T>
bool MovesInPacks(const CacheUpdate<T>& update) {
  const auto align = [](std::initializer_list<const T*> arrays) {
    return std::ranges::all_of(arrays, Pack<T, kPackWidth<T>>::Aligns);
  };
  bool packs = update.pairs % kPackWidth<T> == 0 &&
               align({update.cosines, update.sines});
  for (const auto* part : {&update.q, &update.k, &update.v}) {
    packs &= part->from.size % kPackWidth<T> == 0 &&
             align({part->source, part->target, part->bias, part->gains});
  }
  return packs;
}

}  // namespace

template <typename T>
Status CacheUpdate<T>::Run(Attention& attention, Stream& stream) const {
  const bool packs = MovesInPacks(*this);
  const auto threads = [&](const Part& part) -> int64_t {
    if (part.target == nullptr) return 0;
    const HeadLayout& from = part.from;
    return from.batch * from.heads * from.length *
           (from.size - (part.rotates ? pairs : 0)) /
           (packs ? kPackWidth<T> : 1);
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
      {threads(q), threads(k), threads(v)},
      {CeilDiv(threads(q), kBlock), CeilDiv(threads(k), kBlock),
       CeilDiv(threads(v), kBlock)},
      {copy(k), copy(v)}};
  attention.cached = cached;
  attention.counters_are_zero = true;
  int64_t blocks = 1 + work.copies[0].blocks + work.copies[1].blocks;
  for (const int64_t each : work.part_blocks) blocks += each;
  return Launch(
      stream,
      packs ? UpdateCacheKernel<T, kPackWidth<T>> : UpdateCacheKernel<T, 1>,
      blocks, work);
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

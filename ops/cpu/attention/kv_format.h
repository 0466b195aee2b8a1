// How keys and values are stored, with the kernels that read them where they
// lie. Each format is a symbol of its own, so a program links only its own.

#ifndef TENON_OPS_CPU_ATTENTION_KV_FORMAT_H_
#define TENON_OPS_CPU_ATTENTION_KV_FORMAT_H_

#include <cstddef>
#include <cstdint>

#include "ops/shared/attention/masking.h"

namespace tenon::cpu {

// One head's keys or values, a row for each token.
struct KvRows {
  const std::byte* row(int64_t index) const { return data + index * stride; }
  KvRows Slice(KeyRange range) const {
    return {row(range.begin), range.size(), size, stride};
  }

  const std::byte* data;
  int64_t rows;
  int64_t size;    // In elements.
  int64_t stride;  // In bytes.
};

// A product of a few vectors with `matrix`, which is read once for all of them.
template <typename T>
struct KvProduct {
  KvRows matrix;
  // What the caller reads next, or null. It is only prefetched.
  const std::byte* upcoming;
  int64_t count;
  const T* const* vectors;
  T* results;
  int64_t result_stride;
};

// T is the type of the arithmetic.
template <typename T>
struct KvFormat {
  int64_t element_bytes;
  // Element i of a result is scale * dot(vector, row i). A result has room for
  // a multiple of four elements.
  void (*score)(const KvProduct<T>& product, T scale);
  // Adds sum(vector[i] * row i) to a result, which has room for whole vectors.
  void (*combine)(const KvProduct<T>& product);
  // Copies the rows side by side. Null if they are stored as T.
  void (*widen)(const KvRows& rows, T* target);
};

// Stored as T, which is float or double.
template <typename T>
const KvFormat<T>& PlainKvFormat();
const KvFormat<float>& Float16KvFormat();
const KvFormat<float>& BFloat16KvFormat();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ATTENTION_KV_FORMAT_H_

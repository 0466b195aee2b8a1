// Products of float32 rows with a matrix that stays in a few bits an element:
//
//   b[k, j] = (value(code[k, j]) - zero[block, j]) * scale[block, j]
//
// A block is a run of a column. A code's value is itself, or its entry in a
// codebook. A few rows read the codes directly. For more, each panel is decoded
// once into scratch space and multiplied as floats.

#ifndef TENON_OPS_CPU_QUANTIZED_CODED_MATRIX_H_
#define TENON_OPS_CPU_QUANTIZED_CODED_MATRIX_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/quantized/code_groups.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class CodedMatrix {
 public:
  struct Block {
    float scale;
    float zero;
  };

  // `read(column, codes, blocks)` gives a column's `depth` codes and its
  // blocks.
  using Reader = FunctionRef<void(int64_t, uint8_t*, Block*)>;
  static Result<CodedMatrix> Pack(const CodeFormat& format, int64_t columns,
                                  Reader read, ThreadPool& pool);

  static size_t ScratchBytes(int64_t rows, int64_t depth, int threads);

  // c = a * b + bias, for dense a and c.
  struct Operands {
    const float* a;
    int64_t rows;
    const float* bias;  // May be null.
    float* c;
  };
  void Multiply(const Operands& operands, std::byte* scratch,
                ThreadPool& pool) const;

 private:
  CodedMatrix() = default;

  const std::byte* Group(int64_t column) const;
  void MultiplyCodes(const Operands& operands, ThreadPool& pool) const;
  void MultiplyPanels(const Operands& operands, std::byte* scratch,
                      ThreadPool& pool) const;

  CodeFormat format_;
  int64_t columns_ = 0;
  Buffer groups_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_CODED_MATRIX_H_

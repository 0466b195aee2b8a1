// What the header of a model from tenon_model is written with.

#ifndef TENON_RUNTIME_COMPILED_MODEL_H_
#define TENON_RUNTIME_COMPILED_MODEL_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "runtime/base/shape.h"    // IWYU pragma: export
#include "runtime/base/status.h"   // IWYU pragma: export
#include "runtime/element_type.h"  // IWYU pragma: export
#include "runtime/tensor.h"        // IWYU pragma: export
#include "runtime/value.h"         // IWYU pragma: export

namespace tenon {

class LoadedProgram;
struct CompiledProgram;

struct ModelOptions {
  // Threads for one run, the caller's included. 0 takes one for each physical
  // core that the process may use.
  int threads = 0;
  // For a model that was built with weights = "file", the file's path. By
  // default it is NAME.weights beside the program.
  std::string weights;
  // For device = "cuda": lets large float32 products round their factors to 10
  // bits.
  bool tf32 = false;
};

// A tensor whose element type the compiler checks.
template <typename T>
class TensorOf {
 public:
  TensorOf() = default;

  // Over the caller's memory, which must outlive its use.
  TensorOf(const Shape& shape, const T* data)
      : tensor_(Tensor::Borrow(kElementTypeOf<T>, shape, data)) {}

  // A run refuses an input that was made from a tensor of another type.
  TensorOf(Tensor tensor) : tensor_(std::move(tensor)) {}

  const Shape& shape() const { return tensor_.shape(); }
  std::span<const T> values() const { return tensor_.values<T>(); }
  const Tensor& tensor() const { return tensor_; }

  // Nothing, if it was never set.
  operator Value() const {
    return tensor_.type() == ElementType::kUndefined ? Value() : tensor_;
  }

 private:
  Tensor tensor_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_COMPILED_MODEL_H_

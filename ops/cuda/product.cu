#include "ops/cuda/product.h"

#include <algorithm>

#include "ops/cuda/tiled_product.h"

namespace tenon::cuda {
namespace {

template <typename T>
struct StridedMatrix {
  StridedMatrix(T* data, const MatrixLayout& layout)
      : data(data),
        row_stride(layout.transposed ? 1 : layout.stride),
        column_stride(layout.transposed ? layout.stride : 1) {}

  __device__ T& At(int64_t offset, int64_t row, int64_t column) const {
    return data[offset + row * row_stride + column * column_stride];
  }

  T* data;
  int64_t row_stride;
  int64_t column_stride;
};

template <typename T>
struct StridedProblem {
  __device__ Wide<T> A(int64_t matrix, int64_t row, int64_t k) const {
    return Widen(a.At(batch.At(matrix)[0], row, k));
  }
  __device__ Wide<T> B(int64_t matrix, int64_t k, int64_t column) const {
    return Widen(b.At(batch.At(matrix)[1], k, column));
  }
  __device__ void Store(int64_t matrix, int64_t row, int64_t column,
                        Wide<T> sum) const {
    c.At(batch.At(matrix)[2], row, column) =
        Finish(epilogue, alpha * sum, row, column);
  }

  Nest batch;
  StridedMatrix<const T> a;
  StridedMatrix<const T> b;
  StridedMatrix<T> c;
  float alpha;
  Epilogue<T> epilogue;
};

// A row-major C is the column-major C' = B'A', so the operands change places.
ColumnMajorProduct InColumnMajor(ElementType type, const GemmShape& shape,
                                 Nest::Loop batch, Fusion fusion) {
  // The stride of a single line may be anything, but BLAS insists that it span
  // the line.
  const auto matrix = [](const MatrixLayout& layout, int64_t rows,
                         int64_t columns, int64_t batch_stride) {
    return ColumnMajorProduct::Matrix{
        layout.transposed,
        std::max(layout.stride, layout.transposed ? rows : columns),
        batch_stride};
  };
  return {type,
          shape.columns,
          shape.rows,
          shape.depth,
          batch.extent,
          matrix(*shape.b, shape.depth, shape.columns, batch.strides[1]),
          matrix(shape.a, shape.rows, shape.depth, batch.strides[0]),
          matrix(shape.c, shape.rows, shape.columns, batch.strides[2]),
          fusion};
}

Nest::Loop TakeLongest(Nest& nest) {
  int longest = 0;
  for (int level = 1; level < nest.depth(); ++level) {
    if (nest.loop(level).extent > nest.loop(longest).extent) longest = level;
  }
  return nest.depth() > 0 ? nest.Take(longest) : Nest::Loop();
}

// Each call costs a launch, in which the tiled kernel does about so many
// products. The operands of each must be aligned.
template <typename T>
bool IsWorthManyCalls(const Nest& calls, double products_of_call) {
  constexpr double kProductsOfLaunch = 1 << 23;
  for (int level = 0; level < calls.depth(); ++level) {
    for (const int64_t stride : calls.loop(level).strides) {
      if (stride * sizeof(T) % kLibraryAlignment != 0) return false;
    }
  }
  return products_of_call >= kProductsOfLaunch;
}

}  // namespace

template <typename T>
Result<MatrixProducts<T>> MatrixProducts<T>::Create(const GemmShape& shape,
                                                    Stream& stream,
                                                    Fusion fusion) {
  MatrixProducts plan;
  plan.shape_ = shape;
  for (size_t axis = 0; axis < shape.batch.size(); ++axis)
    plan.batch_.Append(
        {shape.batch[axis],
         {shape.a.batch_strides[axis], shape.b->batch_strides[axis],
          shape.c.batch_strides[axis]}});
  TENON_TRY(plan.batch_.Check());
  plan.calls_ = plan.batch_;
  const Nest::Loop batch = TakeLongest(plan.calls_);
  const double sums =
      static_cast<double>(batch.extent * shape.rows * shape.columns);
  if (plan.calls_.steps() == 1
          ? IsWorthLibrary(sums, shape.depth)
          : IsWorthManyCalls<T>(plan.calls_, sums * shape.depth))
    TENON_TRY(plan.library_.Plan(
        InColumnMajor(kElementTypeOf<T>, shape, batch, fusion), stream));
  plan.scratch_bytes = plan.library_.scratch_bytes();
  return plan;
}

template <typename T>
Status MatrixProducts<T>::Run(const T* a, const T* b, T* c, float alpha,
                              const Epilogue<T>& epilogue, std::byte* scratch,
                              Stream& stream) const {
  bool done = true;
  for (int64_t call = 0; done && call < calls_.steps(); ++call) {
    const Offsets at = calls_.At(call);
    TENON_ASSIGN(
        done, library_.Run(b + at[1], a + at[0], c + at[2], shape_.rows,
                           shape_.columns, alpha, epilogue, scratch, stream));
  }
  if (done) return Ok();
  NotePath("tiled GEMM");
  return TiledProduct<Wide<T>>(
      {batch_.steps(), shape_.rows, shape_.columns, shape_.depth,
       !shape_.a.transposed, shape_.b->transposed},
      StridedProblem<T>{batch_,
                        {a, shape_.a},
                        {b, *shape_.b},
                        {c, shape_.c},
                        alpha,
                        epilogue},
      stream);
}

template class MatrixProducts<Float16>;
template class MatrixProducts<BFloat16>;
template class MatrixProducts<float>;
template class MatrixProducts<double>;

}  // namespace tenon::cuda

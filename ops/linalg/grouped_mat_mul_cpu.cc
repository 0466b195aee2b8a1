#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/gemm/gemm.h"
#include "ops/index/grouped_order.h"
#include "ops/linalg/grouped_mat_mul_op.h"
#include "ops/shared/gemm_shape.h"
#include "ops/shared/scratch.h"

namespace tenon::ops {

// The rows that select one group are gathered into a matrix, so that the
// group's weights are read once for all of them.
template <typename T>
class GroupedMatMulCpu {
 public:
  struct Plan {
    // For 1, 2, 3... rows, since only the data says how many a group has.
    std::vector<cpu::GemmPlan<T>> gemms;
    ScratchArray<int64_t> groups;
    ScratchArray<int64_t> order;
    ScratchArray<T> rows;
    ScratchArray<T> products;
    ScratchArray<std::byte> gemm_scratch;
    uint64_t scratch_bytes = 0;
  };

  Status Create(const Setup<GroupedMatMulOp>& setup) {
    const Fact& weights = setup.in.weights;
    if (!weights.constant || weights.constant->rank() != 3 ||
        weights.constant->size() == 0)
      return Ok();
    const Shape& shape = weights.constant->shape();
    const bool transposed = setup.op.trans_b;
    const int64_t depth = shape[transposed ? 2 : 1],
                  columns = shape[transposed ? 1 : 2];
    group_bytes_ = RoundUp(Packed::Bytes(depth, columns), kAlignment);
    const auto fill = [&](std::byte* packed) {
      for (int64_t group = 0; group < shape[0]; ++group) {
        Packed::PackInto(
            weights.constant->data<T>() + group * depth * columns, depth,
            columns, {.stride = shape[2], .transposed = transposed},
            reinterpret_cast<T*>(packed + group * group_bytes_), setup.pool);
      }
    };
    TENON_ASSIGN(packed_,
                 setup.Pack({&weights}, {"panels of groups", {transposed}},
                            shape[0] * group_bytes_, fill));
    return Ok();
  }

  Result<Plan> Reshape(const Call<GroupedMatMulOp>& call) const {
    const int64_t count = call.in.group_indices.size();
    const int64_t most_rows = std::min(count, kMostRows);
    const int64_t depth = call.in.input.shape()[1];
    Plan plan;
    uint64_t gemm_bytes = 0;
    for (int64_t rows = 1; rows <= most_rows; ++rows) {
      GemmShape shape = MatrixProduct({rows, depth}, false,
                                      Shape(call.in.weights.shape().slice(1)),
                                      call.op.trans_b);
      if (packed_) shape.b.reset();
      plan.gemms.emplace_back(shape, call.pool.threads());
      gemm_bytes = std::max(gemm_bytes, plan.gemms.back().scratch_bytes());
    }
    ScratchLayout scratch;
    TENON_ASSIGN(plan.groups, scratch.Add<int64_t>({count}));
    TENON_ASSIGN(plan.order, scratch.Add<int64_t>({count}));
    TENON_ASSIGN(plan.rows, scratch.Add<T>({most_rows, depth}));
    TENON_ASSIGN(plan.products,
                 scratch.Add<T>({most_rows, call.out.output.shape()[2]}));
    plan.gemm_scratch = scratch.AddBytes(gemm_bytes);
    plan.scratch_bytes = scratch.bytes();
    return plan;
  }

  Status Run(const Call<GroupedMatMulOp>& call, const Plan& plan) const {
    const Tensor& indices = call.in.group_indices;
    const std::span<int64_t> groups(plan.groups.In(call.scratch),
                                    indices.size());
    cpu::Convert(indices.type(), indices.raw(), ElementType::kInt64,
                 groups.data(), indices.size());
    const int64_t group_count = call.in.weights.shape()[0];
    for (const int64_t group : groups) {
      if (group < 0 || group >= group_count) {
        return Invalid("index ", group, " is out of range for ", group_count,
                       " groups");
      }
    }
    ForEachGroup<int64_t>(groups, plan.order.In(call.scratch),
                          [&](int64_t group, std::span<const int64_t> items) {
                            while (!items.empty()) {
                              const size_t rows =
                                  std::min(items.size(), plan.gemms.size());
                              Multiply(call, plan, group, items.first(rows));
                              items = items.subspan(rows);
                            }
                          });
    return Ok();
  }

 private:
  using Packed = cpu::PackedMatrix<T>;

  // Enough to make up for reading the weights again.
  static constexpr int64_t kMostRows = 192;

  // `items` are positions in group_indices, and so rows of the output.
  void Multiply(const Call<GroupedMatMulOp>& call, const Plan& plan,
                int64_t group, std::span<const int64_t> items) const {
    const int64_t depth = call.in.input.shape()[1];
    const int64_t selections = call.out.output.shape()[1];
    const int64_t columns = call.out.output.shape()[2];
    T* const rows = plan.rows.In(call.scratch);
    T* const products = plan.products.In(call.scratch);
    for (size_t i = 0; i < items.size(); ++i) {
      std::copy_n(call.in.input.data<T>() + items[i] / selections * depth,
                  depth, rows + i * depth);
    }
    const T* const weights =
        !packed_
            ? call.in.weights.data<T>() + group * depth * columns
            : reinterpret_cast<const T*>(packed_.get() + group * group_bytes_);
    const T* const bias = call.in.bias != nullptr
                              ? call.in.bias->data<T>() + group * columns
                              : nullptr;
    plan.gemms[items.size() - 1].Run(
        {.a = rows, .b = weights, .c = products, .epilogue = {.bias = bias}},
        plan.gemm_scratch.In(call.scratch), call.pool);
    for (size_t i = 0; i < items.size(); ++i) {
      std::copy_n(products + i * columns, columns,
                  call.out.output.mutable_data<T>() + items[i] * columns);
    }
  }

  Buffer packed_;
  uint64_t group_bytes_ = 0;
};

}  // namespace tenon::ops

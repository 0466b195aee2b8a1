#include "ops/recurrent/cuda_recurrence.h"

#include <algorithm>
#include <limits>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/team.h"
#include "ops/recurrent/cuda_cell.h"
#include "runtime/path_log.h"

namespace tenon::ops {
namespace {

using cuda::kWarp;

// Those of a sequence's CellState.
constexpr int kStateArrays = 4;
// A warp reads a row of R once for this many sequences.
constexpr int kSequencesOfWarp = 4;
// Small blocks spread a batch of one over more multiprocessors.
constexpr int kUnitsOfBlock = 4;
// From this batch on, a step is worth two launches.
constexpr int64_t kFewestSequencesForGemm = 32;

struct Phases {
  explicit Phases(const CudaRecurrence& recurrence)
      : count(recurrence.resets_first ? 2 : 1),
        list{{0, static_cast<int>(recurrence.layer.gates) + 1 - count},
             {2, 1}} {}

  int count;
  Phase list[2];
};

// The arrays of CellState, one after another, for one sequence or for all.
template <typename T>
struct States {
  // H goes back and forth between the first two arrays.
  TENON_HOST_DEVICE CellState<T> At(int64_t offset, int64_t count) const {
    T* const first = data + offset;
    return {first + count % 2 * each, first + (count + 1) % 2 * each,
            first + 2 * each, first + 3 * each};
  }
  __device__ CellState<T> Of(const Cells<T>& cells, Unit unit,
                             int64_t count) const {
    return At((unit.direction * cells.batch + unit.sequence) * cells.size,
              count);
  }

  T* data;
  int64_t each;
};

// In scratch space each array is aligned, so that cuBLASLt can take it.
template <typename T>
int64_t StatePitch(int64_t elements) {
  return RoundUp(elements, kAlignment / sizeof(T));
}

// For R, with an extra column that spreads its rows over the banks, and then
// for a product with each of its rows and for the state.
template <typename T>
size_t ResidentBytes(int64_t gates, int64_t size) {
  return ((size + 1) * (gates * size + 1) + kStateArrays * size) * sizeof(T);
}

template <typename T>
bool FitsInBlock(int64_t gates, int64_t size) {
  return size <= cuda::kBlock && ResidentBytes<T>(gates, size) <= (96 << 10);
}

// A block takes a sequence through all its steps, with R in shared memory.
template <typename T>
__global__ void ResidentKernel(const __grid_constant__ Cells<T> cells,
                               const __grid_constant__ Phases phases) {
  const int size = cells.size, rows = cells.gates * size, pitch = rows + 1;
  const Unit unit = {blockIdx.x / cells.batch, blockIdx.x % cells.batch,
                     threadIdx.x};
  T* const weights = cuda::DynamicShared<T>();
  T* const products = weights + size * pitch;
  const States<T> states = {products + pitch, size};
  const T* const r = cells.Weights(unit.direction, 0, 0);
  for (int i = threadIdx.x; i < rows * size; i += blockDim.x)
    weights[i % size * pitch + i / size] = r[i];
  if (unit.index < size) cells.Start(unit, states.At(0, 0));
  for (int64_t count = 0; count < cells.steps; ++count) {
    const CellState<T> state = states.At(0, count);
    for (int i = 0; i < phases.count; ++i) {
      const Phase phase = phases.list[i];
      const T* const factors = state.Factors(phase);
      __syncthreads();
      for (int row = threadIdx.x; row < phase.gates * size; row += blockDim.x) {
        const T* const column = weights + phase.first * size + row;
        T sum = 0;
        for (int k = 0; k < size; ++k) sum += column[k * pitch] * factors[k];
        products[row] = sum;
      }
      __syncthreads();
      if (unit.index >= size) continue;
      T sums[kMostGates];
#pragma unroll
      for (int gate = 0; gate < kMostGates; ++gate)
        sums[gate] =
            gate < phase.gates ? products[gate * size + unit.index] : 0;
      cells.Advance(unit, count, phase, sums, state);
    }
  }
}

// A warp takes one hidden unit of a few sequences through one phase.
template <typename T>
__global__ void StepKernel(const __grid_constant__ Cells<T> cells,
                           States<T> states, int64_t count, Phase phase) {
  const int64_t size = cells.size,
                tiles = CeilDiv(cells.batch, kSequencesOfWarp);
  const int64_t warp = cuda::ThreadInGrid() / kWarp, tile = warp / size;
  Unit unit = {tile / tiles, tile % tiles * kSequencesOfWarp, warp % size};
  if (unit.direction >= cells.directions) return;
  const int lane = threadIdx.x % kWarp;
  const int sequences =
      std::min(cells.batch - unit.sequence, int64_t{kSequencesOfWarp});
  const T* const r = cells.Weights(unit.direction, phase.first, unit.index);
  const T* const factors = states.Of(cells, unit, count).Factors(phase);
  T parts[kSequencesOfWarp][kMostGates] = {};
#pragma unroll 4
  for (int64_t k = lane; k < size; k += kWarp) {
    T weights[kMostGates];
#pragma unroll
    for (int gate = 0; gate < kMostGates; ++gate)
      weights[gate] = gate < phase.gates ? r[gate * size * size + k] : 0;
#pragma unroll
    for (int i = 0; i < kSequencesOfWarp; ++i) {
      const T factor = i < sequences ? factors[i * size + k] : 0;
#pragma unroll
      for (int gate = 0; gate < kMostGates; ++gate)
        parts[i][gate] += weights[gate] * factor;
    }
  }
  T sums[kMostGates] = {};
#pragma unroll
  for (int i = 0; i < kSequencesOfWarp; ++i) {
    if (i >= sequences) continue;
#pragma unroll
    for (int gate = 0; gate < kMostGates; ++gate) {
      const T sum = cuda::CombineInWarp(parts[i][gate], cuda::Plus());
      if (lane == i) sums[gate] = sum;
    }
  }
  if (lane >= sequences) return;
  unit.sequence += lane;
  cells.Advance(unit, count, phase, sums, states.Of(cells, unit, count));
}

template <typename T>
__device__ Unit UnitAt(const Cells<T>& cells, int64_t i) {
  const int64_t line = i / cells.size;
  return {line / cells.batch, line % cells.batch, i % cells.size};
}

template <typename T>
Status Start(const Cells<T>& cells, States<T> states, Stream& stream) {
  return cuda::ForEach(stream, cells.units(), [=] __device__(int64_t i) {
    const Unit unit = UnitAt(cells, i);
    cells.Start(unit, states.Of(cells, unit, 0));
  });
}

// `products` is [directions, batch, the phase's gates, hidden].
template <typename T>
Status AdvanceAfterGemm(const Cells<T>& cells, States<T> states, int64_t count,
                        Phase phase, const T* products, Stream& stream) {
  return cuda::ForEach(stream, cells.units(), [=] __device__(int64_t i) {
    const Unit unit = UnitAt(cells, i);
    const T* const own = products + (i - unit.index) * phase.gates + unit.index;
    T sums[kMostGates];
#pragma unroll
    for (int gate = 0; gate < kMostGates; ++gate)
      sums[gate] = gate < phase.gates ? own[gate * cells.size] : 0;
    cells.Advance(unit, count, phase, sums, states.Of(cells, unit, count));
  });
}

template <typename T>
T* MutableOrNull(Tensor* output) {
  return output != nullptr ? output->mutable_data<T>() : nullptr;
}

template <typename T>
Cells<T> CellsOf(const CudaRecurrence& recurrence,
                 const RecurrentOperands<Tensor>& operands,
                 const CudaRecurrence::Plan<T>& plan, std::byte* scratch,
                 cuda::Faults faults) {
  const RecurrentLayer& layer = recurrence.layer;
  Cells<T> cells = {
      .gates = static_cast<int>(layer.gates),
      .directions = static_cast<int>(layer.directions),
      .last_is_reverse = layer.last_is_reverse,
      .batch_first = layer.batch_first,
      .input_forget = recurrence.input_forget,
      .clip = layer.clip.value_or(std::numeric_limits<float>::infinity()),
      .steps = plan.steps,
      .batch = plan.batch,
      .size = plan.hidden_size,
      .projected = plan.projected.In(scratch),
      .r = operands.r.data<T>(),
      .b = DataOrNull<T>(operands.b),
      .p = DataOrNull<T>(operands.p),
      .lengths = DataOrNull<int32_t>(operands.sequence_lens),
      .initial_h = DataOrNull<T>(operands.initial_h),
      .initial_c = DataOrNull<T>(operands.initial_c),
      .y = MutableOrNull<T>(operands.y),
      .y_h = MutableOrNull<T>(operands.y_h),
      .y_c = MutableOrNull<T>(operands.y_c),
      .faults = faults};
  const size_t each = layer.activations.size() / layer.directions;
  for (size_t i = 0; i < layer.activations.size(); ++i)
    cells.activations[i / each][i % each] = layer.activations[i];
  return cells;
}

}  // namespace

template <typename T>
Result<CudaRecurrence::Plan<T>> CudaRecurrence::Reshape(
    const RecurrentOperands<Tensor>& operands, Stream& stream) const {
  const Shape &x = operands.x.shape(), &r = operands.r.shape();
  const int64_t batch = x[layer.batch_first ? 0 : 1], size = r[2];
  Plan<T> plan = {x[layer.batch_first ? 1 : 0], batch, size};
  ScratchLayout scratch;
  TENON_ASSIGN(plan.projected, scratch.Add<T>({x[0], x[1], r[0], r[1]}));
  TENON_ASSIGN(
      plan.states,
      scratch.Add<T>({kStateArrays, StatePitch<T>(r[0] * batch * size)}));
  TENON_ASSIGN(plan.projection, cuda::MatrixProducts<T>::Create(
                                    MatrixProduct({x[0] * x[1], x[2]}, false,
                                                  {r[0] * r[1], x[2]}, true),
                                    stream));
  size_t workspace = plan.projection.scratch_bytes;
  if (batch >= kFewestSequencesForGemm && !FitsInBlock<T>(layer.gates, size)) {
    TENON_ASSIGN(plan.sums, scratch.Add<T>({r[0], batch, r[1]}));
    const Phases phases(*this);
    for (int i = 0; i < phases.count; ++i) {
      const int64_t columns = phases.list[i].gates * size;
      const GemmShape shape = {batch,
                               columns,
                               size,
                               {r[0]},
                               {size, false, {batch * size}},
                               MatrixLayout{size, true, {r[1] * size}},
                               {columns, false, {batch * columns}}};
      TENON_ASSIGN(plan.recurrences[i],
                   cuda::MatrixProducts<T>::Create(shape, stream));
      workspace = std::max(workspace, plan.recurrences[i]->scratch_bytes);
    }
  }
  plan.workspace = scratch.AddBytes(workspace);
  plan.scratch_bytes = scratch.bytes();
  return plan;
}

template <typename T>
Status CudaRecurrence::Run(const RecurrentOperands<Tensor>& operands,
                           const Plan<T>& plan, const KernelCall& call,
                           cuda::Faults faults) const {
  Stream& stream = call.stream;
  std::byte* const workspace = plan.workspace.In(call.scratch);
  if (plan.steps > 0)
    TENON_TRY(plan.projection.Run(operands.x.data<T>(), operands.w.data<T>(),
                                  plan.projected.In(call.scratch), 1, {},
                                  workspace, stream));
  const Cells<T> cells = CellsOf(*this, operands, plan, call.scratch, faults);
  const Phases phases(*this);
  const int64_t size = plan.hidden_size, lines = layer.directions * plan.batch;
  if (FitsInBlock<T>(layer.gates, size)) {
    NotePath("R in shared memory");
    const int threads =
        std::min<int64_t>(RoundUp(layer.gates * size, kWarp), cuda::kBlock);
    return cuda::Launch(stream, ResidentKernel<T>,
                        {lines, threads, ResidentBytes<T>(layer.gates, size)},
                        cells, phases);
  }

  NotePath(plan.recurrences[0] ? "a GEMM a step" : "a kernel a step");
  const States<T> states = {plan.states.In(call.scratch),
                            StatePitch<T>(cells.units())};
  const int64_t warps =
      layer.directions * CeilDiv(plan.batch, kSequencesOfWarp) * size;
  T* const sums = plan.sums.In(call.scratch);
  TENON_TRY(Start(cells, states, stream));
  for (int64_t i = 0; i < plan.steps * phases.count; ++i) {
    const int64_t count = i / phases.count;
    const Phase phase = phases.list[i % phases.count];
    if (const auto& gemm = plan.recurrences[i % phases.count]) {
      TENON_TRY(gemm->Run(states.At(0, count).Factors(phase),
                          cells.r + phase.first * size * size, sums, 1, {},
                          workspace, stream));
      TENON_TRY(AdvanceAfterGemm(cells, states, count, phase, sums, stream));
    } else {
      TENON_TRY(
          cuda::Launch(stream, StepKernel<T>,
                       {CeilDiv(warps, kUnitsOfBlock), kUnitsOfBlock * kWarp},
                       cells, states, count, phase));
    }
  }
  return Ok();
}

template Result<CudaRecurrence::Plan<float>> CudaRecurrence::Reshape(
    const RecurrentOperands<Tensor>&, Stream&) const;
template Result<CudaRecurrence::Plan<double>> CudaRecurrence::Reshape(
    const RecurrentOperands<Tensor>&, Stream&) const;
template Status CudaRecurrence::Run(const RecurrentOperands<Tensor>&,
                                    const Plan<float>&, const KernelCall&,
                                    cuda::Faults) const;
template Status CudaRecurrence::Run(const RecurrentOperands<Tensor>&,
                                    const Plan<double>&, const KernelCall&,
                                    cuda::Faults) const;

}  // namespace tenon::ops

#include "ops/cuda/compaction.h"

#include <algorithm>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/team.h"

namespace tenon::cuda {
namespace {

// Each warp takes a part of the marks, and there are at most this many.
constexpr int64_t kMostParts = 4096;
constexpr int64_t kShortestPart = int64_t{8} * kWarp;

// At the start of the scratch space.
struct Tally {
  int64_t count;
  int64_t of_parts[kMostParts];
};

struct Parts {
  __device__ int64_t own() const { return ThreadInGrid() / kWarp; }
  __device__ int64_t begin() const { return own() * length; }
  __device__ int64_t end() const { return std::min(begin() + length, total); }

  int64_t total;
  int64_t length;
};

__global__ void CountKernel(const bool* marks, Parts parts, Tally* tally) {
  if (parts.begin() >= parts.total) return;
  const int lane = threadIdx.x % kWarp;
  int64_t count = 0;
  for (int64_t i = parts.begin() + lane; i < parts.end(); i += kWarp)
    count += marks[i] ? 1 : 0;
  count = CombineInWarp(count, Plus());
  if (lane == 0) tally->of_parts[parts.own()] = count;
}

__global__ void ListKernel(const bool* marks, Parts parts, Tally* tally,
                           int64_t* positions) {
  if (parts.begin() >= parts.total) return;
  const int lane = threadIdx.x % kWarp;
  int64_t next = 0;
  for (int64_t i = lane; i < parts.own(); i += kWarp)
    next += tally->of_parts[i];
  next = CombineInWarp(next, Plus());
  for (int64_t first = parts.begin(); first < parts.end(); first += kWarp) {
    const bool is_marked = first + lane < parts.end() && marks[first + lane];
    const unsigned lanes = __ballot_sync(kWholeWarp, is_marked ? 1 : 0);
    if (is_marked)
      positions[next + __popc(lanes & ((1U << lane) - 1))] = first + lane;
    next += __popc(lanes);
  }
  if (lane == 0 && parts.end() == parts.total) tally->count = next;
}

}  // namespace

size_t MarkedScratchBytes(int64_t count) {
  return sizeof(Tally) + count * sizeof(int64_t);
}

Result<Positions> ListMarked(const bool* marks, int64_t count,
                             std::byte* scratch, const KernelCall& call) {
  auto* const tally = reinterpret_cast<Tally*>(scratch);
  auto* const positions = reinterpret_cast<int64_t*>(tally + 1);
  if (count == 0) return Positions{positions, 0};
  const Parts parts = {count,
                       RoundUp(CeilDiv(count, kMostParts), kShortestPart)};
  const int64_t blocks = CeilDiv(count, parts.length * kWarpsInBlock);
  TENON_TRY(Launch(call.stream, CountKernel, blocks, marks, parts, tally));
  TENON_TRY(
      Launch(call.stream, ListKernel, blocks, marks, parts, tally, positions));
  int64_t found = 0;
  TENON_TRY(call.stream.Copy(&found, Host(), &tally->count, call.device,
                             sizeof found));
  return Positions{positions, found};
}

}  // namespace tenon::cuda

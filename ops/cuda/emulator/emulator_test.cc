// The CUDA emulator catches the faults that it is there to catch.

#include <gtest/gtest.h>

#include <chrono>
#include <cstdlib>
#include <future>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "ops/cuda/launch.h"
#include "ops/cuda/open_gpu.h"
#include "ops/cuda/row_sums.h"
#include "ops/cuda/tensor_core.h"

namespace tenon::cuda {
namespace {

// A crash ends the emulator for good, so such a test takes a new process.
class Emulator : public testing::Test {
 protected:
  Emulator() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  std::vector<int> Download() {
    std::vector<int> values(kBlock);
    EXPECT_TRUE(
        stream_->Copy(values.data(), Host(), data(), gpu_, kBlock * sizeof(int))
            .ok());
    return values;
  }

  void Finish(const Status& queued) {
    if (!queued.ok() || !stream_->Synchronize().ok()) std::abort();
  }

  // `work` ends the process, in which the emulator has the given order.
  template <typename Work>
  void ExpectExit(bool reversed, int status, Work work) {
    setenv("TENON_EMULATOR_REVERSED", reversed ? "1" : "0", /*replace=*/1);
    EXPECT_EXIT(std::exit(work()), testing::ExitedWithCode(status), "");
    unsetenv("TENON_EMULATOR_REVERSED");
  }

  int* data() { return reinterpret_cast<int*>(buffer_.get()); }

  const Device& gpu_ = **OpenGpu(/*tf32=*/false);
  std::unique_ptr<Stream> stream_ = *gpu_.CreateStream();
  Buffer buffer_ = *gpu_.Allocate(kBlock * sizeof(int));
};

__global__ void Reverse(bool waits, int salt, int* output) {
  __shared__ int staged[kBlock];
  staged[threadIdx.x] = threadIdx.x + salt;
  if (waits) __syncthreads();
  output[threadIdx.x] = staged[kBlock - 1 - threadIdx.x] - salt;
}

TEST_F(Emulator, AMissingBarrierGivesAWrongResult) {
  std::vector<int> reversed(kBlock);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  Finish(Launch(*stream_, Reverse, 1, true, 1000, data()));
  EXPECT_EQ(Download(), reversed);
  Finish(Launch(*stream_, Reverse, 1, false, 2000, data()));
  EXPECT_NE(Download(), reversed);
}

template <int kPending>
__global__ void FetchTwice(int* data) {
  alignas(16) __shared__ int staged[2][kWarp][4];
  for (auto& stage : staged) {
    CopyAsync(stage[threadIdx.x], data, /*reads=*/false);
    CommitCopies();
  }
  WaitForCopies<kPending>();
  data[threadIdx.x] = staged[threadIdx.x % 2][threadIdx.x][0];
}

TEST_F(Emulator, ACopyThatIsNotWaitedForLeavesPoison) {
  const auto fetch = [&](auto kernel) {
    Finish(Launch(*stream_, kernel, Grid(1, kWarp), data()));
    const std::vector<int> values = Download();
    return std::pair(values[0], values[1]);
  };
  EXPECT_EQ(fetch(FetchTwice<0>), std::pair(0, 0));
  EXPECT_EQ(fetch(FetchTwice<1>), std::pair(0, -1));
  EXPECT_EQ(fetch(FetchTwice<2>), std::pair(-1, -1));
}

TEST_F(Emulator, TheHostCannotReadTheGpusMemory) {
  EXPECT_DEATH(std::exit(*static_cast<volatile int*>(data()) * 0), "");
}

TEST_F(Emulator, AKernelCannotReadTheHostsMemory) {
  const std::vector<int> host(1 << 24, 7);
  EXPECT_DEATH(Finish(ForEach(*stream_, 1,
                              [source = host.data(), target = data()](int64_t) {
                                if ((*target = *source) != 7) std::abort();
                              })),
               "");
}

// Both are right only if the neighbour has already run.

__global__ void CountBlocks(int* counts) {
  if (threadIdx.x == 0)
    counts[blockIdx.x] = blockIdx.x == 0 ? 0 : counts[blockIdx.x - 1] + 1;
}

__global__ void CountLanes(int* counts) {
  counts[threadIdx.x] = threadIdx.x == 0 ? 0 : counts[threadIdx.x - 1] + 1;
}

TEST_F(Emulator, ARaceBetweenBlocksOrLanesShowsInOneOfTheOrders) {
  for (const bool of_blocks : {true, false}) {
    for (const bool reversed : {false, true}) {
      ExpectExit(reversed, reversed ? 0 : kWarp - 1, [&] {
        Finish(of_blocks
                   ? Launch(*stream_, CountBlocks, kWarp, data())
                   : Launch(*stream_, CountLanes, Grid(1, kWarp), data()));
        return Download()[kWarp - 1];
      });
    }
  }
}

// Counts on a zero that nothing wrote. The array spans several pages, of which
// each block takes two.
__global__ void CountUnset(bool dynamic, int* output) {
  constexpr int kSlots = 4096;
  __shared__ int fixed[kSlots];
  int* const counts = dynamic ? DynamicShared<int>() : fixed;
  if (threadIdx.x != 0) return;
  const auto take = [&](unsigned slot) {
    return std::exchange(counts[slot % 16 * (kSlots - 1) / 15], 0);
  };
  output[blockIdx.x] = take(blockIdx.x) + take(blockIdx.x + 1);
}

TEST_F(Emulator, SharedMemoryIsPoisonedBeforeEachBlock) {
  for (const bool dynamic : {false, true, false}) {
    Finish(Launch(*stream_, CountUnset, Grid(kBlock, kWarp, 4096 * sizeof(int)),
                  dynamic, data()));
    EXPECT_EQ(Download(), std::vector<int>(kBlock, -2));
  }
}

__global__ void FillDynamic() { DynamicShared<int>()[threadIdx.x] = 0; }

TEST_F(Emulator, AWritePastTheDynamicSharedMemoryFails) {
  Finish(Launch(*stream_, FillDynamic, Grid(1, kWarp, kWarp * sizeof(int))));
  EXPECT_DEATH(Finish(Launch(*stream_, FillDynamic,
                             Grid(1, kWarp, (kWarp - 4) * sizeof(int)))),
               "outside the GPU's memory");
}

TEST_F(Emulator, FreshMemoryIsPoisoned) {
  EXPECT_EQ(Download(), std::vector<int>(kBlock, -1));
}

TEST_F(Emulator, AnAccessPastTheEndFails) {
  EXPECT_DEATH(Finish(ForEach(*stream_, kBlock + 1,
                              [target = data()](int64_t i) { target[i] = 0; })),
               "outside the GPU's memory");
  EXPECT_DEATH(
      Finish(ForEach(*stream_, 1, [x = data()](int64_t) { *x = x[kBlock]; })),
      "outside the GPU's memory");
}

TEST_F(Emulator, AWriteBesideABlockFailsThoughItsPageIsMapped) {
  const auto write = [&](int64_t offset) {
    const Buffer odd = *gpu_.Allocate(101);
    // The poison of fresh memory is what a kernel is likeliest to copy there.
    const Status queued =
        ForEach(*stream_, 2, [target = odd.get() + offset](int64_t i) {
          target[i] = std::byte{0xFF};
        });
    Finish(queued);
  };
  write(0);
  write(99);
  EXPECT_DEATH(write(101), "a write at byte 102 of a block of 101");
  EXPECT_DEATH(write(-2), "a write at byte -2 of a block of 101");
}

TEST_F(Emulator, AMisalignedAccessFails) {
  const auto sum = [&](int offset) {
    auto* const x = reinterpret_cast<float*>(data());
    return RunningSums(*Rows::Of<float>({1, 8, 1}, *stream_, x), false, false,
                       x + offset, x + 16, *stream_);
  };
  Finish(sum(4));
  EXPECT_DEATH(Finish(sum(2)), "a misaligned access");
}

TEST_F(Emulator, ABarrierThatSomeThreadsMissFails) {
  EXPECT_DEATH(
      Finish(ForEach(*stream_, kWarp, [](int64_t) { __syncthreads(); })),
      "wait at a barrier");
}

TEST_F(Emulator, WaitingForTheDeviceFinishesTheWorkOfOtherStreams) {
  const auto fill = [&](Stream& stream, int value) {
    return ForEach(stream, kBlock,
                   [value, target = data()](int64_t i) { target[i] = value; });
  };
  Finish(fill(*stream_, 1));
  const std::unique_ptr<Stream> side = *gpu_.CreateStream();
  ASSERT_TRUE(fill(*side, 2).ok());
  EXPECT_EQ(Download(), std::vector<int>(kBlock, 1));
  ASSERT_TRUE(gpu_.Synchronize().ok());
  EXPECT_EQ(Download(), std::vector<int>(kBlock, 2));
}

TEST_F(Emulator, WaitingForTheDeviceOutlastsACaptureOnAnotherThread) {
  std::future<Status> waited;
  for (const bool captures : {false, true}) {
    Finish(stream_->Repeat({this, 1, nullptr}, [&](bool queue) {
      if (!captures || !queue) return Ok();
      EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorStreamCaptureUnsupported);
      waited =
          std::async(std::launch::async, [&] { return gpu_.Synchronize(); });
      // Gives it the chance to fail.
      waited.wait_for(std::chrono::milliseconds(50));
      return Ok();
    }));
  }
  EXPECT_TRUE(waited.get().ok());
}

TEST_F(Emulator, WorkThatCannotBeCapturedRunsDirectly) {
  const int64_t replays = emulator::CountsSoFar().replays;
  for (int run = 0; run < 3; ++run) {
    const std::vector<int> values(kBlock, run);
    Finish(stream_->Repeat({this, 1, nullptr}, [&](bool) {
      return stream_->Copy(data(), gpu_, values.data(), Host(),
                           kBlock * sizeof(int));
    }));
    EXPECT_EQ(Download(), values);
  }
  EXPECT_EQ(emulator::CountsSoFar().replays, replays);
}

}  // namespace

}  // namespace tenon::cuda

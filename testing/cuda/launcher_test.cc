// The launcher catches the faults that it is there to catch.

#include <gtest/gtest.h>

#include <chrono>
#include <future>
#include <memory>
#include <numeric>
#include <vector>

#include "ops/cuda/launch.h"
#include "ops/cuda/open_gpu.h"

namespace tenon::cuda {
namespace {

// A crash ends the launcher for good, so such a test takes a new process.
class Launcher : public testing::Test {
 protected:
  Launcher() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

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

TEST_F(Launcher, AMissingBarrierGivesAWrongResult) {
  std::vector<int> reversed(kBlock);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  Finish(Launch(*stream_, Reverse, 1, true, 1000, data()));
  EXPECT_EQ(Download(), reversed);
  Finish(Launch(*stream_, Reverse, 1, false, 2000, data()));
  EXPECT_NE(Download(), reversed);
}

TEST_F(Launcher, TheHostCannotReadTheGpusMemory) {
  EXPECT_DEATH(std::exit(*static_cast<volatile int*>(data()) * 0), "");
}

TEST_F(Launcher, AKernelCannotReadTheHostsMemory) {
  const std::vector<int> host(1 << 24, 7);
  EXPECT_DEATH(Finish(ForEach(*stream_, 1,
                              [source = host.data(), target = data()](int64_t) {
                                if ((*target = *source) != 7) std::abort();
                              })),
               "");
}

TEST_F(Launcher, AWritePastTheEndFails) {
  EXPECT_DEATH(Finish(ForEach(*stream_, kBlock + 1,
                              [target = data()](int64_t i) { target[i] = 0; })),
               "");
}

TEST_F(Launcher, ABarrierThatSomeThreadsMissFails) {
  EXPECT_DEATH(
      Finish(ForEach(*stream_, kWarp, [](int64_t) { __syncthreads(); })),
      "wait at a barrier");
}

TEST_F(Launcher, WaitingForTheDeviceFinishesTheWorkOfOtherStreams) {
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

TEST_F(Launcher, WaitingForTheDeviceOutlastsACaptureOnAnotherThread) {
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

TEST_F(Launcher, WorkThatCannotBeCapturedRunsDirectly) {
  const int64_t replays = launcher::CountsSoFar().replays;
  for (int run = 0; run < 3; ++run) {
    const std::vector<int> values(kBlock, run);
    Finish(stream_->Repeat({this, 1, nullptr}, [&](bool) {
      return stream_->Copy(data(), gpu_, values.data(), Host(),
                           kBlock * sizeof(int));
    }));
    EXPECT_EQ(Download(), values);
  }
  EXPECT_EQ(launcher::CountsSoFar().replays, replays);
}

}  // namespace

}  // namespace tenon::cuda

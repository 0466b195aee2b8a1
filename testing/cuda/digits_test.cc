// The digits model, whole, through the CUDA emulator.

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "tenon/tenon.h"
#include "testing/cuda/digits.h"

namespace tenon {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr char kDigits[] = "examples/digits/digits.onnx";

Tensor Images(int64_t count, int seed) {
  std::vector<float> pixels(count * 64);
  for (size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = std::abs(std::sin(static_cast<float>(i * i + seed)));
  return Tensor::Of<float>({count, 1, 8, 8}, pixels);
}

std::vector<float> Scores(const Tensor& tensor) {
  return {tensor.values<float>().begin(), tensor.values<float>().end()};
}

std::vector<float> Scores(const Session& session, const Tensor& images) {
  const Result<std::vector<Value>> outputs = session.Run({{"image", images}});
  EXPECT_EQ(outputs.status().message(), "");
  return outputs.ok() ? Scores((*outputs)[0].tensor()) : std::vector<float>();
}

TEST(Digits, AgreesWithTheCpuAndIsReplayedWhileShapesRepeat) {
  const Result<Session> cpu = Session::Load(kDigits),
                        gpu = Session::Load(kDigits, {.device = "cuda"});
  ASSERT_EQ(gpu.status().message(), "");
  for (const int64_t batch : {1, 70, 1}) {
    for (int run = 0; run < 4; ++run) {
      const emulator::Counts before = emulator::CountsSoFar();
      const Tensor images = Images(batch, run);
      EXPECT_THAT(Scores(*gpu, images),
                  Pointwise(FloatNear(1e-4), Scores(*cpu, images)));
      const emulator::Counts after = emulator::CountsSoFar();
      EXPECT_EQ(after.replays - before.replays, run == 0 ? 0 : 1);
      // The last step writes to the caller's memory, which is new each time.
      if (run >= 2) EXPECT_EQ(after.kernels - before.kernels, 1);
    }
  }
}

TEST(Digits, RunsWhenCompiledAheadOfTime) {
  const Result<models::digits::Model> model = models::digits::Model::Load();
  ASSERT_EQ(model.status().message(), "");
  const int64_t before = emulator::CountsSoFar().kernels;
  const auto outputs = model->Run({Images(3, 0)});
  ASSERT_EQ(outputs.status().message(), "");
  EXPECT_GT(emulator::CountsSoFar().kernels, before);
  const auto& [scores] = *outputs;
  EXPECT_THAT(Scores(scores.tensor()),
              Pointwise(FloatNear(1e-4),
                        Scores(*Session::Load(kDigits), Images(3, 0))));
}

}  // namespace

}  // namespace tenon

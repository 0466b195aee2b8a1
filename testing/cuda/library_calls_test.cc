// The calls into cuBLASLt and cuDNN: what their descriptors say is what Tenon
// asked for, and only a refusal is passed over.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "ops/cuda/emulator/plain_loops.h"
#include "ops/shared/narrow_float.h"
#include "testing/cuda/library_stand_ins.h"

namespace tenon::cuda {
namespace {

using testing::HasSubstr;
using Bytes = std::vector<std::byte>;

constexpr ElementType kTypes[] = {ElementType::kFloat16, ElementType::kBFloat16,
                                  ElementType::kFloat32, ElementType::kFloat64};
constexpr Fusion kAll = {true, true, true};

constexpr ColumnMajorProduct kProduct = {
    ElementType::kFloat32, 5,   4, 3, 1, {false, 5, 0}, {false, 3, 0},
    {false, 5, 0},         kAll};
constexpr NhwcConvolution kConvolution = {ElementType::kFloat32,
                                          false,
                                          2,
                                          1,
                                          4,
                                          3,
                                          2,
                                          {6, 5},
                                          {6, 5},
                                          {3, 3},
                                          {1, 1},
                                          {1, 1},
                                          {1, 1},
                                          {1, 1},
                                          kAll};

// More than any operand here has.
Bytes Numbers(ElementType type, int seed) {
  Bytes bytes(2048 * SizeOf(type));
  for (size_t i = 0; i < bytes.size() / SizeOf(type); ++i) {
    const double wide = std::sin(static_cast<double>(i * i + seed));
    const auto single = static_cast<float>(wide);
    const uint32_t code =
        SizeOf(type) == 2 ? FloatFormat::Of(type).Encode(wide, false) : 0;
    const void* const forms[] = {&code, &single, &wide};
    std::memcpy(&bytes[i * SizeOf(type)], forms[SizeOf(type) / 4],
                SizeOf(type));
  }
  return bytes;
}

class LibraryCalls : public testing::Test {
 protected:
  LibraryCalls() {
    cublas_script = {};
    cudnn_script = {};
  }

  // Gives the steps that were fused, "refused", or the error.
  template <typename Work>
  std::string Outcome(Work work, double alpha = 1) {
    const auto plan = PlanWithLibrary(work, stream_);
    if (!plan.ok()) return std::string(plan.status().message());
    if (*plan == nullptr) return "refused";
    const Bytes first = Numbers(work.type, 0), second = Numbers(work.type, 1),
                bias = Numbers(work.type, 2), residual = Numbers(work.type, 3);
    Bytes output = Numbers(work.type, 4), expected = output;
    LibraryOperands operands = {first.data(),    second.data(), bias.data(),
                                residual.data(), output.data(), alpha};
    const Result<bool> done = (*plan)->Run(operands, nullptr);
    if (!done.ok()) return std::string(done.status().message());
    if (!*done) return "refused";
    const Fusion fused = work.fusion = (*plan)->fused;
    operands.output = expected.data();
    ComputePlainly(work, operands);
    if (output != expected) return "a wrong result";
    return StrCat("sums", fused.bias ? ", bias" : "",
                  fused.residual ? ", residual" : "",
                  fused.relu ? ", ReLU" : "");
  }

  LibraryStream stream_ = {};
};

TEST_F(LibraryCalls, ProductsOfEveryTypeAndLayout) {
  for (const ElementType type : kTypes) {
    for (const int turned : {0, 1, 2, 3}) {
      const ColumnMajorProduct product = {type,
                                          5,
                                          4,
                                          3,
                                          2,
                                          {turned % 2 == 1, 7, 40},
                                          {turned / 2 == 1, 6, 0},
                                          {false, 16, 8}};
      EXPECT_EQ(Outcome(product, 0.5), "sums") << Name(type) << turned;
    }
    ColumnMajorProduct product = kProduct;
    product.type = type;
    EXPECT_EQ(Outcome(product), "sums, bias, residual") << Name(type);
  }
}

TEST_F(LibraryCalls, AProductUsesTf32OnlyIfAllowed) {
  Outcome(kProduct);
  EXPECT_EQ(cublas_script.seen_compute, CUBLAS_COMPUTE_32F);
  stream_.tf32 = true;
  Outcome(kProduct);
  EXPECT_EQ(cublas_script.seen_compute, CUBLAS_COMPUTE_32F_FAST_TF32);
}

TEST_F(LibraryCalls, AProductFallsBackOnlyIfItIsNotSupported) {
  constexpr auto kFine = CUBLAS_STATUS_SUCCESS,
                 kNo = CUBLAS_STATUS_NOT_SUPPORTED,
                 kBad = CUBLAS_STATUS_INVALID_VALUE;
  const std::pair<CublasScript, std::string> cases[] = {
      {{kFine, kNo, kFine}, "sums, residual"},
      {{kNo, kNo, kFine}, "refused"},
      {{kFine, kFine, kNo}, "refused"},
      {{kFine, kBad, kFine}, "cuBLASLt failed"},
      {{kBad, kNo, kFine}, "cuBLASLt failed"},
      {{kFine, kFine, CUBLAS_STATUS_EXECUTION_FAILED}, "cuBLASLt failed"}};
  for (const auto& [script, outcome] : cases) {
    cublas_script = script;
    EXPECT_THAT(Outcome(kProduct), HasSubstr(outcome));
  }
}

TEST_F(LibraryCalls, ConvolutionsOfEveryTypeAndGeometry) {
  const NhwcConvolution geometries[] = {kConvolution,
                                        {{},
                                         false,
                                         1,
                                         2,
                                         3,
                                         2,
                                         2,
                                         {9, 8},
                                         {4, 3},
                                         {2, 3},
                                         {2, 3},
                                         {3, 1},
                                         {0, 1},
                                         {1, 2}},
                                        {{},
                                         false,
                                         2,
                                         1,
                                         2,
                                         3,
                                         3,
                                         {3, 4, 5},
                                         {3, 3, 2},
                                         {3, 2, 3},
                                         {1, 1, 2},
                                         {1, 1, 1},
                                         {1, 0, 0},
                                         {1, 0, 0}}};
  for (NhwcConvolution work : geometries) {
    for (const ElementType type : kTypes) {
      work.type = type;
      work.transposed = false;
      work.fusion = kAll;
      EXPECT_EQ(Outcome(work), "sums, bias, residual, ReLU") << Name(type);
      work.fusion = {.bias = true};
      EXPECT_EQ(Outcome(work), "sums, bias") << Name(type);
      work.transposed = true;
      EXPECT_EQ(Outcome(work), "sums") << Name(type);
    }
  }
}

TEST_F(LibraryCalls, TheRealCudnnFindsABadArgument) {
  NhwcConvolution work = kConvolution;
  work.strides[0] = 0;
  EXPECT_THAT(Outcome(work), HasSubstr("CUDNN_STATUS_BAD_PARAM"));
}

TEST_F(LibraryCalls, AConvolutionFallsBackOnlyIfItIsNotSupported) {
  for (const auto& [status, outcome] :
       {std::pair(CUDNN_STATUS_NOT_SUPPORTED_SHAPE, "refused"),
        {CUDNN_STATUS_BAD_PARAM, "BAD_PARAM"},
        {CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE, "SUBLIBRARY"},
        {CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER, "DRIVER"}}) {
    cudnn_script = {.execute = status};
    EXPECT_THAT(Outcome(kConvolution), HasSubstr(outcome));
    cudnn_script = {.engines = {{.plan = status}}};
    EXPECT_THAT(Outcome(kConvolution), HasSubstr(outcome));
  }
  cudnn_script = {.fused_graph = CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN};
  EXPECT_EQ(Outcome(kConvolution), "sums");
}

TEST_F(LibraryCalls, AnEngineThatFailsGivesWayToTheNext) {
  cudnn_script.engines = {{.plan = CUDNN_STATUS_INTERNAL_ERROR}, {}};
  NhwcConvolution unfused = kConvolution;
  unfused.fusion = {};
  EXPECT_EQ(Outcome(unfused), "sums");
  EXPECT_EQ(cudnn_script.seen_engine, 1);
}

TEST_F(LibraryCalls, AReluIsFusedOnlyByAnEngineThatKeepsNans) {
  cudnn_script.engines = {{}};
  EXPECT_THAT(Outcome(kConvolution), testing::StartsWith("sums"));
  EXPECT_THAT(Outcome(kConvolution), testing::Not(HasSubstr("ReLU")));
}

TEST_F(LibraryCalls, EnginesThatLoseDigitsOrVaryArePassedOver) {
  cudnn_script.engines = {{{CUDNN_NUMERICAL_NOTE_WINOGRAD}},
                          {{CUDNN_NUMERICAL_NOTE_FFT}},
                          {{CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC}},
                          {{CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS}},
                          {{CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION}},
                          {.plan = CUDNN_STATUS_NOT_SUPPORTED},
                          {{CUDNN_NUMERICAL_NOTE_TENSOR_CORE}},
                          {}};
  Outcome(kConvolution);
  EXPECT_EQ(cudnn_script.seen_engine, 7);
  stream_.tf32 = true;
  Outcome(kConvolution);
  EXPECT_EQ(cudnn_script.seen_engine, 6);
}

}  // namespace
}  // namespace tenon::cuda

// Runs models on the toy device, through the interface that a GPU would use.

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/api/engine.h"
#include "frontend/onnx/model.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"
#include "testing/device/toy_device.h"
#include "testing/device/toy_kernels.h"

namespace tenon::toy {
namespace {

using Names = std::vector<std::string>;

onnx::Node Node(Names outputs, const std::string& op, Names inputs,
                std::vector<onnx::Attribute> attributes = {}) {
  const bool is_toy = ToyKernels().Find("toy", op) != nullptr;
  return {.domain = is_toy ? "toy" : "",
          .op_type = op,
          .inputs = std::move(inputs),
          .outputs = std::move(outputs),
          .attributes = std::move(attributes)};
}

std::vector<onnx::ValueInfo> Untyped(const Names& names) {
  std::vector<onnx::ValueInfo> infos(names.size());
  for (size_t i = 0; i < names.size(); ++i) infos[i].name = names[i];
  return infos;
}

onnx::Attribute Subgraph(std::string name, const Names& inputs,
                         const Names& outputs, std::vector<onnx::Node> nodes) {
  return {std::move(name), std::make_shared<const onnx::Graph>(
                               onnx::Graph{.inputs = Untyped(inputs),
                                           .outputs = Untyped(outputs),
                                           .nodes = std::move(nodes)})};
}

Tensor Floats(const std::vector<float>& values) {
  return Tensor::Vector(values);
}
Tensor Matrix(const Shape& shape, const std::vector<float>& values) {
  return Tensor::Of(shape, values);
}
Tensor Integers(const std::vector<int64_t>& values) {
  return Tensor::Vector(values);
}

template <typename T>
T OrDie(Result<T> result) {
  if (!result.ok()) {
    ADD_FAILURE() << result.status().message();
    std::abort();
  }
  return *std::move(result);
}

struct Model {
  // The inputs are declared with their ranks, and no extents.
  Result<std::unique_ptr<Engine>> Load(const Device& device,
                                       bool optimize = true) const {
    onnx::Model model{.ir_version = 8,
                      .opsets = {{"", 17}, {"toy", 1}},
                      .graph = {.outputs = Untyped(outputs),
                                .initializers = constants,
                                .nodes = nodes}};
    for (const auto& [name, value] : inputs) {
      model.graph.inputs.push_back(
          {name,
           {value.tensor().type()},
           std::vector<onnx::Dimension>(value.tensor().rank())});
    }
    return Engine::Create(std::move(model),
                          {.threads = 1, .optimize = optimize}, ToyKernels(),
                          device);
  }

  std::vector<NamedValue> inputs;
  std::vector<onnx::Initializer> constants;
  std::vector<onnx::Node> nodes;
  Names outputs;
};

void ExpectOutputs(Engine& engine, const std::vector<NamedValue>& inputs,
                   const std::vector<Tensor>& expected) {
  const Result<std::vector<Value>> outputs = engine.Run(inputs);
  ASSERT_TRUE(outputs.ok()) << outputs.status().message();
  ASSERT_EQ(outputs->size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_TRUE((*outputs)[i].tensor() == expected[i])
        << "output " << i << " is " << StrCat((*outputs)[i]);
  }
}

// The parameter says whether to optimise.
class DeviceTest : public testing::TestWithParam<bool> {
 protected:
  // Checks the host's outputs, and the device's twice. Returns what the device
  // did for the second run.
  ToyDevice::Counters Check(const Model& model,
                            const std::vector<Tensor>& expected) {
    ExpectOutputs(*OrDie(model.Load(Host(), GetParam())), model.inputs,
                  expected);
    const std::unique_ptr<Engine> engine =
        OrDie(model.Load(device_, GetParam()));
    ExpectOutputs(*engine, model.inputs, expected);
    device_.TakeCounters();
    ExpectOutputs(*engine, model.inputs, expected);
    return device_.TakeCounters();
  }

  void TearDown() override { EXPECT_EQ(device_.bytes_in_use(), 0U); }

  ToyDevice device_;
};

INSTANTIATE_TEST_SUITE_P(, DeviceTest, testing::Bool());

TEST(ToyDeviceDeathTest, TheHostCannotReadItsMemory) {
  const ToyDevice device;
  const Buffer buffer = OrDie(device.Allocate(4));
  EXPECT_DEATH(std::exit(*reinterpret_cast<volatile int*>(buffer.get())), "");
}

TEST(ToyDeviceTest, WorkWaitsForTheHost) {
  const ToyDevice device;
  ToyStream stream(device);
  bool ran = false;
  stream.Launch([&] { ran = true; });
  EXPECT_FALSE(ran);
  ASSERT_TRUE(stream.Synchronize().ok());
  EXPECT_TRUE(ran);
}

TEST_P(DeviceTest, PicksKernelsByTypeAndCopiesOnlyAtTheEnds) {
  const auto counters =
      Check({.inputs = {{"x", Floats({4, 8})}, {"z", Tensor::Scalar(3.0)}},
             .nodes = {Node({"a"}, "Halve", {"x"}), Node({"b"}, "Halve", {"a"}),
                       Node({"c"}, "Halve", {"z"})},
             .outputs = {"b", "c"}},
            {Floats({1, 2}), Tensor::Scalar(1.5)});
  EXPECT_EQ(counters.launches, 3);
  EXPECT_EQ(counters.uploaded_bytes, 16U);
  EXPECT_EQ(counters.downloaded_bytes, 16U);
}

TEST_P(DeviceTest, GivesKernelsScratchSpace) {
  const auto counters =
      Check({.inputs = {{"x", Floats({1, 10})},
                        {"w", Matrix({2, 3}, {1, 2, 3, 4, 5, 6})}},
             .nodes = {Node({"y"}, "Project", {"x", "w"})},
             .outputs = {"y"}},
            {Floats({41, 52, 63})});
  EXPECT_EQ(counters.launches, 2);
}

TEST_P(DeviceTest, UploadsPackedWeightsOnce) {
  const Model model{.inputs = {{"x", Floats({1, 10})}},
                    .constants = {{"w", Matrix({2, 3}, {1, 2, 3, 4, 5, 6})}},
                    .nodes = {Node({"y"}, "Project", {"x", "w"})},
                    .outputs = {"y"}};
  OrDie(model.Load(device_, GetParam()));
  EXPECT_EQ(device_.TakeCounters().uploaded_bytes, 24U);
  EXPECT_EQ(Check(model, {Floats({41, 52, 63})}).uploaded_bytes, 8U);
}

TEST_P(DeviceTest, UploadsWeightsBehindAViewOnce) {
  const auto counters =
      Check({.inputs = {{"x", Floats({1, 10})}, {"shape", Integers({2, 3})}},
             .constants = {{"flat", Floats({1, 2, 3, 4, 5, 6})}},
             .nodes = {Node({"w"}, "Reshape", {"flat", "shape"}),
                       Node({"y"}, "Project", {"x", "w"})},
             .outputs = {"y"}},
            {Floats({41, 52, 63})});
  EXPECT_EQ(counters.uploaded_bytes, 8U);
}

// Neither Shape nor Gather has a kernel for the device.
TEST_P(DeviceTest, KeepsShapeArithmeticOnTheHost) {
  const Model model{.inputs = {{"x", Matrix({1, 2}, {2, 4})}},
                    .constants = {{"order", Integers({1, 0})}},
                    .nodes = {Node({"half"}, "Halve", {"x"}),
                              Node({"shape"}, "Shape", {"half"}),
                              Node({"swapped"}, "Gather", {"shape", "order"}),
                              Node({"y"}, "Reshape", {"half", "swapped"})},
                    .outputs = {"y"}};
  const auto counters = Check(model, {Matrix({2, 1}, {1, 2})});
  EXPECT_EQ(counters.uploaded_bytes, 8U);
  EXPECT_EQ(counters.downloaded_bytes, 8U);

  const std::unique_ptr<Engine> engine = OrDie(model.Load(device_, GetParam()));
  ExpectOutputs(*engine, model.inputs, {Matrix({2, 1}, {1, 2})});
  ExpectOutputs(*engine, {{"x", Matrix({3, 1}, {2, 4, 6})}},
                {Matrix({1, 3}, {1, 2, 3})});
}

TEST_P(DeviceTest, BranchesOnAConditionFromTheDevice) {
  Model model{.inputs = {{"x", Floats({2, 8})}},
              .nodes = {Node({"large"}, "Exceeds", {"x"}, {{"limit", 5.0F}}),
                        Node({"y"}, "If", {"large"},
                             {Subgraph("then_branch", {}, {"half"},
                                       {Node({"half"}, "Halve", {"x"})}),
                              Subgraph("else_branch", {}, {"x"}, {})})},
              .outputs = {"y"}};
  EXPECT_EQ(Check(model, {Floats({1, 4})}).launches, 2);
  model.inputs = {{"x", Floats({2, 3})}};
  EXPECT_EQ(Check(model, {Floats({2, 3})}).launches, 1);
}

TEST_P(DeviceTest, LoopsWithItsStateOnTheDevice) {
  const onnx::Attribute body =
      Subgraph("body", {"i", "go", "v"}, {"again", "half", "v", "i"},
               {Node({"half"}, "Halve", {"v"}),
                Node({"again"}, "Exceeds", {"half"}, {{"limit", 1.0F}})});
  Model model{
      .inputs = {{"start", Tensor::Scalar(true)}, {"x", Floats({4, 8})}},
      .nodes = {Node({"last", "seen", "trips"}, "Loop", {"", "start", "x"},
                     {body})},
      .outputs = {"last", "seen", "trips"}};
  const auto counters =
      Check(model, {Floats({0.5, 1}), Matrix({3, 2}, {4, 8, 2, 4, 1, 2}),
                    Integers({0, 1, 2})});
  EXPECT_EQ(counters.launches, 6);
  EXPECT_EQ(counters.uploaded_bytes, 8U);
  // Three conditions, and the two outputs of floats.
  EXPECT_EQ(counters.downloaded_bytes, 3U + 8 + 24);

  model.inputs[0].value = Tensor::Scalar(false);
  Check(model, {Floats({4, 8}), Matrix({0, 2}, {}), Integers({})});
}

TEST_P(DeviceTest, ScansAnInnerAxisWithCapturedWeights) {
  const onnx::Attribute body =
      Subgraph("body", {"column"}, {"swapped"},
               {Node({"swapped"}, "Project", {"column", "w"})});
  const std::vector<int64_t> one = {1};
  const auto counters =
      Check({.inputs = {{"x", Matrix({2, 3}, {1, 2, 3, 4, 5, 6})}},
             .constants = {{"w", Matrix({2, 2}, {0, 1, 1, 0})}},
             .nodes = {Node({"y"}, "Scan", {"x"},
                            {body,
                             {"num_scan_inputs", int64_t{1}},
                             {"scan_input_axes", one},
                             {"scan_output_axes", one}})},
             .outputs = {"y"}},
            {Matrix({2, 3}, {4, 5, 6, 1, 2, 3})});
  EXPECT_EQ(counters.launches, 3);
  EXPECT_EQ(counters.uploaded_bytes, 24U);
  EXPECT_EQ(counters.downloaded_bytes, 24U);
}

TEST_P(DeviceTest, KeepsSequencesOnTheDevice) {
  const onnx::Attribute body =
      Subgraph("body", {"part"}, {"half"}, {Node({"half"}, "Halve", {"part"})});
  const auto counters =
      Check({.inputs = {{"x", Matrix({2, 2}, {2, 4, 6, 8})}},
             .nodes = {Node({"columns"}, "SplitToSequence", {"x"},
                            {{"axis", int64_t{1}}}),
                       Node({"halves"}, "SequenceMap", {"columns"}, {body}),
                       Node({"count"}, "SequenceLength", {"halves"}),
                       Node({"y"}, "ConcatFromSequence", {"halves"},
                            {{"axis", int64_t{0}}})},
             .outputs = {"y", "count"}},
            {Matrix({4, 1}, {1, 3, 2, 4}), Tensor::Scalar<int64_t>(2)});
  EXPECT_EQ(counters.uploaded_bytes, 16U);
  EXPECT_EQ(counters.downloaded_bytes, 16U);
}

TEST_P(DeviceTest, KeepsStringsOnTheHost) {
  const Tensor word = Tensor::Scalar<std::string_view>("mortise");
  const auto counters =
      Check({.inputs = {{"which", Tensor::Scalar(true)}, {"other", word}},
             .constants = {{"word", OrDie(word.Clone())}},
             .nodes = {Node({"y"}, "If", {"which"},
                            {Subgraph("then_branch", {}, {"word"}, {}),
                             Subgraph("else_branch", {}, {"other"}, {})})},
             .outputs = {"y"}},
            {word});
  EXPECT_EQ(counters.uploaded_bytes, 0U);
}

TEST_P(DeviceTest, ListsEveryNodeWithoutAKernel) {
  const Model model{
      .inputs = {{"x", Floats({1, 2})}, {"n", Tensor::Scalar<int64_t>(1)}},
      .nodes = {Node({"twice"}, "Concat", {"x", "x"}, {{"axis", int64_t{0}}}),
                Node({"y"}, "Loop", {"n", ""},
                     {Subgraph("body", {"i", "go"}, {"go", "picked"},
                               {Node({"picked"}, "Gather", {"twice", "i"})})})},
      .outputs = {"y"}};
  const Status status = model.Load(device_, GetParam()).status();
  EXPECT_EQ(status.code(), StatusCode::kUnsupported);
  EXPECT_EQ(status.message(),
            "some nodes have no kernel:\n"
            "  node \"twice\" (Concat, opset 17): no toy kernel for Concat on "
            "float32\n"
            "  node \"picked\" (Gather, opset 17): no toy kernel for Gather on "
            "float32\nthe option cpu_fallback (--cpu-fallback) lets them run "
            "on the CPU");
}

TEST(DeviceMemoryTest, WeightsThatDoNotFitFailTheLoad) {
  const ToyDevice device(/*capacity=*/8);
  const Model model{.inputs = {{"x", Floats({1, 2})}},
                    .constants = {{"w", Matrix({2, 2}, {1, 2, 3, 4})}},
                    .nodes = {Node({"y"}, "Project", {"x", "w"})},
                    .outputs = {"y"}};
  EXPECT_EQ(model.Load(device).status().code(), StatusCode::kOutOfMemory);
  EXPECT_EQ(device.bytes_in_use(), 0U);
}

// As the input grows, memory runs out ever earlier: in the loop's stack, in its
// body, and before it.
TEST(DeviceMemoryTest, RunningOutLeavesTheEngineUsable) {
  const ToyDevice device(/*capacity=*/4096);
  const onnx::Attribute body = Subgraph(
      "body", {"i", "go", "v"}, {"go", "quarter", "v"},
      {Node({"half"}, "Halve", {"v"}), Node({"quarter"}, "Halve", {"half"})});
  const Model model{
      .inputs = {{"x", Floats({16})}},
      .constants = {{"n", Tensor::Scalar<int64_t>(2)}},
      .nodes = {Node({"last", "seen"}, "Loop", {"n", "", "x"}, {body})},
      .outputs = {"last", "seen"}};
  const std::unique_ptr<Engine> engine = OrDie(model.Load(device));
  for (const size_t size : {200, 300, 400, 600, 2000}) {
    const Tensor large = Floats(std::vector<float>(size));
    EXPECT_EQ(engine->Run({{"x", large}}).status().code(),
              StatusCode::kOutOfMemory);
    ExpectOutputs(*engine, model.inputs,
                  {Floats({1}), Matrix({2, 1}, {16, 4})});
  }
}

}  // namespace
}  // namespace tenon::toy

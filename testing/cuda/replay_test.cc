// Which runs replay a CUDA graph, and that they then give the CPU's results.

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "frontend/api/engine.h"
#include "frontend/onnx/model.h"
#include "ops/core/linked_ops.h"
#include "ops/cuda/stream.h"
#include "runtime/executor/step_observer.h"
#include "runtime/path_log.h"

namespace tenon {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using enum ElementType;
using Ints = std::vector<int64_t>;
using Names = std::vector<std::string>;

template <typename T>
T OrDie(Result<T> result) {
  if (!result.ok()) {
    ADD_FAILURE() << result.status().message();
    std::abort();
  }
  return *std::move(result);
}

const Device& Gpu(bool tf32 = false) { return *OrDie(OpenLinkedGpu(tf32)); }

Tensor CopyTo(const Device& device, const Tensor& tensor) {
  Tensor copy = OrDie(Tensor::Allocate(tensor.type(), tensor.shape(), device));
  const std::unique_ptr<Stream> stream = OrDie(Gpu().CreateStream());
  EXPECT_TRUE(stream
                  ->Copy(copy.mutable_raw(), device, tensor.raw(),
                         tensor.device(), tensor.bytes())
                  .ok());
  EXPECT_TRUE(stream->Synchronize().ok());
  return copy;
}

Tensor Waves(const Shape& shape, int64_t seed) {
  std::vector<float> values(Product(shape));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = std::sin(static_cast<float>(i * i % 1000 + seed));
  return Tensor::Of(shape, values);
}

void ExpectNear(const Value& actual, const Value& expected) {
  const auto elements = [](const Value& value) {
    const Tensor copy = CopyTo(Host(), value.tensor());
    return std::vector(copy.values<float>().begin(),
                       copy.values<float>().end());
  };
  EXPECT_THAT(elements(actual), Pointwise(FloatNear(1e-4), elements(expected)));
}

class Graph {
 public:
  // Its extents are open.
  void Input(const std::string& name, ElementType type, size_t rank) {
    graph_.inputs.push_back({name, {type}, std::vector<onnx::Dimension>(rank)});
  }
  void Constant(const std::string& name, const Tensor& tensor) {
    graph_.initializers.push_back({name, tensor});
  }
  void Node(Names outputs, const std::string& op, Names inputs,
            std::vector<onnx::Attribute> attributes = {}) {
    graph_.nodes.push_back(
        {.domain = op == "GroupQueryAttention" ? "com.microsoft" : "",
         .op_type = op,
         .inputs = std::move(inputs),
         .outputs = std::move(outputs),
         .attributes = std::move(attributes)});
  }
  void Output(const std::string& name) { graph_.outputs.push_back({name}); }

  std::unique_ptr<Engine> Load(const Device& device) const {
    return OrDie(Engine::Create({.ir_version = 10,
                                 .opsets = {{"", 24}, {"com.microsoft", 1}},
                                 .graph = graph_},
                                {.threads = 1}, LinkedOps(), device));
  }

 private:
  onnx::Graph graph_;
};

// The plan of `first` is made for the shape of "x".
Graph Chain(const std::string& first = "Identity", const Names& more = {}) {
  Graph graph;
  graph.Input("x", kFloat32, 2);
  graph.Constant("scales", Tensor::Vector<float>({1, 2.5}));
  Names inputs = {"x"};
  inputs.insert(inputs.end(), more.begin(), more.end());
  graph.Node({"a"}, first, inputs);
  graph.Node({"b"}, "Exp", {"a"});
  graph.Node({"c"}, "Sin", {"b"});
  graph.Node({"y"}, "Softmax", {"c"});
  graph.Output("y");
  return graph;
}

// How many graphs each run replays, for inputs of so many columns.
Ints Replays(const Graph& graph, const Ints& widths) {
  const auto cpu = graph.Load(Host()), gpu = graph.Load(Gpu());
  Ints replays;
  for (const int64_t width : widths) {
    const std::vector<NamedValue> inputs = {
        {"x", Waves({2, width}, std::ssize(replays))}};
    const int64_t before = emulator::CountsSoFar().replays;
    ExpectNear(OrDie(gpu->Run(inputs))[0], OrDie(cpu->Run(inputs))[0]);
    replays.push_back(emulator::CountsSoFar().replays - before);
  }
  return replays;
}

TEST(Replay, ShapesThatAlternateEachKeepTheirGraph) {
  EXPECT_THAT(Replays(Chain(), {90, 5, 40, 90, 5, 40, 7, 5, 90}),
              ElementsAre(0, 0, 0, 1, 1, 1, 0, 1, 1));
}

TEST(Replay, AGraphEndsWithTheArenaThatItUses) {
  EXPECT_THAT(Replays(Chain(), {5, 5, 900, 5, 5}), ElementsAre(0, 1, 0, 0, 1));
}

TEST(Replay, TheLeastRecentShapeLosesItsGraph) {
  const Ints replays = Replays(Chain(), {90, 90, 1, 2, 3, 4, 5, 6, 7, 8, 90});
  EXPECT_EQ(replays[1], 1);
  EXPECT_EQ(replays.back(), 0);
}

// The plan of a Resize has tables on the GPU, and freed memory faults.
TEST(Replay, AGraphKeepsThePlansThatItWasMadeFrom) {
  EXPECT_THAT(Replays(Chain("Resize", {"", "scales"}), {90, 90, 8, 8, 90, 8}),
              ElementsAre(0, 1, 0, 1, 1, 1));
}

TEST(Replay, AnInputThatALaterSegmentReadsIsUploadedInThat) {
  Graph graph;
  graph.Input("x", kFloat32, 2);
  graph.Constant("ones", Waves({3}, 1));
  graph.Node({"noise"}, "RandomUniformLike", {"ones"},
             {{"low", 1.0F}, {"high", 2.0F}});
  graph.Node({"places"}, "NonZero", {"noise"});
  graph.Node({"a"}, "Exp", {"x"});
  graph.Node({"b"}, "Sin", {"a"});
  graph.Node({"c"}, "Add", {"b", "x"});
  graph.Node({"d"}, "Cos", {"c"});
  graph.Node({"y"}, "Softmax", {"d"});
  graph.Output("y");
  graph.Output("places");
  EXPECT_THAT(Replays(graph, {5, 5, 5}), ElementsAre(0, 1, 1));
}

class OutputAddresses final : public StepObserver {
 public:
  bool TimesSteps() const override { return true; }
  void AfterStep(const Blueprint::Step&, Operands<const Value>,
                 Operands<Value> outputs) override {
    ++steps;
    distinct.insert(outputs[0]->tensor().raw());
  }

  size_t steps = 0;
  std::set<const std::byte*> distinct;
};

// The emulator uses no address twice.
TEST(Replay, WithoutTheArenaEachTensorHasMemoryOfItsOwn) {
  const auto share_memory = [] {
    OutputAddresses seen;
    OrDie(Chain().Load(Gpu())->Run({{"x", Waves({2, 5}, 0)}},
                                   {.observer = &seen}));
    return seen.distinct.size() < seen.steps;
  };
  EXPECT_TRUE(share_memory());
  setenv("TENON_NO_ARENA", "1", /*replace=*/1);
  EXPECT_FALSE(share_memory());
  EXPECT_THAT(Replays(Chain(), {5, 5, 5}), ElementsAre(0, 0, 0));
  unsetenv("TENON_NO_ARENA");
}

constexpr int64_t kLayers = 2, kRoom = 24, kHeadSize = 8, kWords = 10;

struct Decoding {
  std::string name;
  // The caller gives what otherwise follows from the mask.
  bool takes_counts = false;
  bool slides = false;
  bool mask_on_device = false;
  bool tf32 = false;
  // Otherwise each present gets new memory, and is the next run's past.
  bool in_place = true;
  int64_t cache_offset = 0;  // In elements, from an allocation's start.
};

void PrintTo(const Decoding& how, std::ostream* out) { *out << how.name; }

Graph DecoderGraph(const Decoding& how) {
  Graph graph;
  graph.Input("ids", kInt64, 2);
  graph.Constant("table", Waves({kWords, 4 * kHeadSize}, 1));
  graph.Constant("weights", Waves({2 * kHeadSize, 4 * kHeadSize}, 2));
  graph.Node({"x0"}, "Gather", {"table", "ids"});
  if (how.takes_counts) {
    graph.Input("last", kInt32, 1);
    graph.Input("total", kInt32, 0);
  } else {
    const onnx::Attribute to_int32 = {"to", int64_t{6}};
    graph.Input("mask", kInt64, 2);
    graph.Constant("ones", Tensor::Vector<int64_t>({1}));
    graph.Constant("one", Tensor::Scalar<int64_t>(1));
    graph.Node({"sums"}, "ReduceSum", {"mask", "ones"});
    graph.Node({"less"}, "Sub", {"sums", "ones"});
    graph.Node({"last"}, "Cast", {"less"}, {to_int32});
    graph.Node({"shape"}, "Shape", {"mask"});
    graph.Node({"width"}, "Gather", {"shape", "one"});
    graph.Node({"total"}, "Cast", {"width"}, {to_int32});
  }
  for (int64_t layer = 0; layer < kLayers; ++layer) {
    Names inputs = {StrCat("x", layer), "", ""}, outputs = {StrCat("a", layer)};
    for (const int64_t cache : {2 * layer, 2 * layer + 1}) {
      graph.Input(inputs.emplace_back(StrCat("past", cache)), kFloat32, 4);
      graph.Output(outputs.emplace_back(StrCat("present", cache)));
    }
    inputs.insert(inputs.end(), {"last", "total"});
    graph.Node(outputs, "GroupQueryAttention", inputs,
               {{"num_heads", int64_t{2}},
                {"kv_num_heads", int64_t{1}},
                {"local_window_size", int64_t{how.slides ? 20 : -1}},
                {"sliding_window_cache", int64_t{how.slides}}});
    graph.Node({StrCat("x", layer + 1)}, "MatMul", {outputs[0], "weights"});
  }
  graph.Node({"y"}, "Tanh", {StrCat("x", kLayers)});
  graph.Output("y");
  return graph;
}

class Decoder {
 public:
  Decoder(const Decoding& how, bool on_gpu)
      : how_(how),
        device_(on_gpu ? Gpu() : Host()),
        engine_(DecoderGraph(how).Load(on_gpu ? Gpu(how.tf32) : Host())) {
    const Shape shape = {1, 1, kRoom, kHeadSize};
    for (int64_t i = 0; i < 2 * kLayers; ++i) {
      const Tensor block =
          CopyTo(device_, Waves({how.cache_offset + Product(shape)}, i));
      caches_.push_back(Tensor::Borrow(kFloat32, shape, nullptr, device_));
      caches_.back().Bind(block.raw() + how.cache_offset * sizeof(float),
                          block.owner());
    }
  }

  Value Run(int64_t past, int64_t length) {
    std::vector<NamedValue> inputs = TokenInputs(past, length);
    std::vector<std::span<std::byte>> buffers(caches_.size() + 1);
    for (size_t i = 0; i < caches_.size(); ++i) {
      inputs.push_back({StrCat("past", i), caches_[i]});
      if (how_.in_place)
        buffers[i] = {caches_[i].mutable_raw(), caches_[i].bytes()};
    }
    const std::vector<Value> outputs = OrDie(engine_->Run(
        inputs, {.buffers = buffers, .places = {OutputPlace::kWhereComputed}}));
    for (size_t i = 0; !how_.in_place && i < caches_.size(); ++i)
      caches_[i] = outputs[i].tensor();
    return outputs.back();
  }

  const Tensor& cache() const { return caches_.back(); }

 private:
  std::vector<NamedValue> TokenInputs(int64_t past, int64_t length) const {
    const auto total = static_cast<int32_t>(past + length);
    Ints ids;
    for (int64_t i = past; i < total; ++i) ids.push_back(i * 7 % kWords);
    std::vector<NamedValue> inputs = {{"ids", Tensor::Of({1, length}, ids)}};
    if (how_.takes_counts) {
      inputs.push_back({"last", Tensor::Vector<int32_t>({total - 1})});
      inputs.push_back({"total", Tensor::Scalar(total)});
    } else {
      inputs.push_back(
          {"mask", CopyTo(how_.mask_on_device ? device_ : Host(),
                          Tensor::Of({1, total}, Ints(total, 1)))});
    }
    return inputs;
  }

  const Decoding& how_;
  const Device& device_;
  std::unique_ptr<Engine> engine_;
  std::vector<Tensor> caches_;
};

class Decode : public testing::TestWithParam<Decoding> {};

TEST_P(Decode, ATokenIsReplayedWhileTheCacheFillsAndAfterANewPrompt) {
  Decoder cpu(GetParam(), /*on_gpu=*/false), gpu(GetParam(), /*on_gpu=*/true);
  int tokens = 0;
  for (const int64_t prompt : {6, 1, 4}) {
    ExpectNear(gpu.Run(0, prompt), cpu.Run(0, prompt));
    // In new memory, the room that is left would be zeros.
    if (GetParam().cache_offset == 0) ExpectNear(gpu.cache(), cpu.cache());
    const int64_t end = GetParam().slides ? 2 * kRoom : kRoom;
    for (int64_t past = prompt; past < end; ++past) {
      const emulator::Counts before = emulator::CountsSoFar();
      ExpectNear(gpu.Run(past, 1), cpu.Run(past, 1));
      const emulator::Counts after = emulator::CountsSoFar();
      if (++tokens <= 4) continue;
      EXPECT_EQ(after.replays - before.replays, 1) << past;
      // The last step writes an output, whose memory is new each time.
      EXPECT_EQ(after.kernels - before.kernels, 1) << past;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    , Decode,
    testing::Values(Decoding{.name = "AsTheBuilderWritesIt"},
                    Decoding{.name = "MaskOnTheGpu", .mask_on_device = true},
                    Decoding{.name = "CountsAsInputs", .takes_counts = true},
                    Decoding{.name = "SlidingCaches", .slides = true},
                    Decoding{.name = "Tf32", .tf32 = true},
                    Decoding{.name = "PresentsInNewMemory", .in_place = false},
                    Decoding{.name = "MisalignedCaches", .cache_offset = 1}),
    testing::PrintToStringParamName());

TEST(TensorScatter, WritesIntoTheCallersCache) {
  Graph graph;
  graph.Input("past", kFloat32, 3);
  graph.Constant("update", Waves({1, 2, 4}, 1));
  graph.Node({"present"}, "TensorScatter", {"past", "update"});
  graph.Output("present");
  for (const Device* device : {&Host(), &Gpu()}) {
    Tensor cache = CopyTo(*device, Waves({1, 9, 4}, 0));
    const std::span<std::byte> buffers[] = {
        {cache.mutable_raw(), cache.bytes()}};
    OutputAddresses seen;
    OrDie(graph.Load(*device)->Run({{"past", cache}},
                                   {.buffers = buffers,
                                    .places = {OutputPlace::kWhereComputed},
                                    .observer = &seen}));
    EXPECT_THAT(seen.distinct, ElementsAre(cache.raw()));
  }
}

TEST(Capture, OneThatIsSpoiltSaysSoAndIsTriedAgain) {
  const std::unique_ptr<Stream> stream = OrDie(Gpu().CreateStream());
  PathLog log;
  for (int run = 0; run < 3; ++run) {
    bool replayed = false;
    const Status status = stream->Repeat({this, 1, nullptr}, [&](bool queue) {
      replayed = !queue;
      if (run == 1)
        cudaStreamSynchronize(cuda::GpuStream::Of(*stream).handle());
      return Ok();
    });
    EXPECT_EQ(status.message(), "");
    EXPECT_EQ(replayed, run == 2);
    EXPECT_EQ(log.Take().starts_with("cannot end a capture"), run == 1);
  }
}

TEST(Capture, AnyOtherErrorFailsTheRun) {
  const std::unique_ptr<Stream> stream = OrDie(Gpu().CreateStream());
  int calls = 0;
  const auto run = [&](bool) { return ++calls == 2 ? Internal("bad") : Ok(); };
  EXPECT_TRUE(stream->Repeat({this, 1, nullptr}, run).ok());
  EXPECT_THAT(stream->Repeat({this, 1, nullptr}, run).message(),
              HasSubstr("bad"));
}

}  // namespace
}  // namespace tenon

#include "frontend/onnx/reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/onnx/model.h"
#include "frontend/onnx/value_reader.h"
#include "runtime/base/text.h"

namespace tenon::onnx {
namespace {

namespace fs = std::filesystem;
using enum ElementType;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using namespace std::string_view_literals;

std::string Write(const fs::path& name, std::string_view contents) {
  const fs::path path = testing::TempDir() / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

// The bytes that protoc makes of a message in protobuf's text format.
std::string Encode(std::string_view message, std::string_view text) {
  const std::string encoded = Write("encoded", "");
  const std::string command = StrCat(
      std::getenv("PROTOC"), " --proto_path=onnx=",
      fs::path(std::getenv("PROTO")).parent_path().native(), " --encode=onnx.",
      message, " onnx/onnx-data.proto <", Write("text", text), " >", encoded);
  EXPECT_EQ(std::system(command.c_str()), 0) << text;
  std::ifstream file(encoded, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string ModelWith(std::string_view graph) {
  return Encode("ModelProto",
                StrCat("ir_version: 10 opset_import {version: 21}", " graph {",
                       graph, "}"));
}

Result<Model> Parse(std::string_view bytes) {
  return ParseModel(std::as_bytes(std::span(bytes)));
}

template <typename T>
std::string ErrorOf(const Result<T>& result) {
  return std::string(result.ok() ? "no error" : result.status().message());
}

// A vector of `type` whose elements have the bits of `values`.
template <typename T>
Tensor Bits(ElementType type, const std::vector<T>& values) {
  const int64_t size = values.size() * sizeof(T) / SizeOf(type);
  return *Tensor::Borrow(type, {size}, values.data()).Clone();
}

TEST(Reader, Tensors) {
  const struct {
    std::string_view text;
    Tensor expected;
  } cases[] = {
      {"data_type: 1 float_data: 1.5", Tensor::Scalar(1.5f)},
      {"data_type: 1 dims: [2, 0]", Tensor::Of<float>({2, 0}, {})},
      {R"(data_type: 1 dims: 1 raw_data: "\0\0\300?")",
       Tensor::Vector<float>({1.5})},
      {"data_type: 3 dims: 2 int32_data: [-128, 127]",
       Tensor::Vector<int8_t>({-128, 127})},
      {"data_type: 4 dims: 1 int32_data: 65535",
       Tensor::Vector<uint16_t>({65535})},
      {"data_type: 6 dims: [1, 2] int32_data: [-7, 7]",
       Tensor::Of<int32_t>({1, 2}, {-7, 7})},
      {"data_type: 7 int64_data: -9007199254740993",
       Tensor::Scalar<int64_t>(-9007199254740993)},
      {R"(data_type: 8 dims: 2 string_data: ["", "a\0b"])",
       Tensor::Vector<std::string_view>({"", "a\0b"sv})},
      {"data_type: 9 dims: 3 int32_data: [0, 2, 256]",
       Bits<uint8_t>(kBool, {0, 1, 1})},
      {R"(data_type: 9 dims: 2 raw_data: "\377\0")",
       Bits<uint8_t>(kBool, {1, 0})},
      {"data_type: 10 dims: 1 int32_data: 0xbc00",
       Bits<uint16_t>(kFloat16, {0xbc00})},
      {"data_type: 11 double_data: 0.1", Tensor::Scalar(0.1)},
      {"data_type: 12 dims: 2 uint64_data: [4294967295, 1]",
       Tensor::Vector<uint32_t>({4294967295, 1})},
      {"data_type: 14 dims: 1 float_data: [1, 2]",
       Bits<float>(kComplex64, {1, 2})},
      {"data_type: 15 dims: 1 double_data: [1, 2]",
       Bits<double>(kComplex128, {1, 2})},
      {"data_type: 17 dims: 1 int32_data: 0xb8",
       Bits<uint8_t>(kFloat8E4M3FN, {0xb8})},
      {"data_type: 22 dims: 3 int32_data: [0xf1, 0x08]",
       Bits<uint8_t>(kInt4, {1, 15, 8})},
      {R"(data_type: 26 dims: 5 raw_data: "\344\2")",
       Bits<uint8_t>(kInt2, {0, 1, 2, 3, 2})},
  };
  for (const auto& [text, expected] : cases) {
    const auto model = Parse(ModelWith(StrCat("initializer {", text, "}")));
    ASSERT_TRUE(model.ok()) << text << ErrorOf(model);
    EXPECT_TRUE(model->graph.initializers[0].tensor == expected) << text;
  }
}

TEST(Reader, SparseTensorsBecomeDense) {
  for (const char* indices : {"dims: 2 int64_data: [1, 5]",
                              "dims: [2, 2] int64_data: [0, 1, 1, 2]"}) {
    const auto model = Parse(ModelWith(StrCat(
        "sparse_initializer { dims: [2, 3] indices {data_type: 7 ", indices,
        "} values {name: 'w' data_type: 1 dims: 2 float_data: [7, 9]} }")));
    ASSERT_TRUE(model.ok()) << ErrorOf(model);
    EXPECT_EQ(model->graph.initializers[0].name, "w");
    EXPECT_TRUE(model->graph.initializers[0].tensor ==
                Tensor::Of<float>({2, 3}, {0, 7, 0, 0, 0, 9}));
  }
}

TEST(Reader, BadGraphs) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"initializer {name: 'w' data_type: 1 dims: 2 float_data: 1}",
       "initializer \"w\": float32[2] needs 2 values, but has 1"},
      {"initializer {data_type: 1 dims: 1099511627776 raw_data: 'abcd'}",
       "needs 4398046511104 bytes, but has 4"},
      {"initializer {data_type: 1 dims: [4294967296, 4294967296]}",
       "too large"},
      {"initializer {data_type: 1 dims: -1}", "negative extent"},
      {"initializer {data_type: 8 dims: 1}", "needs 1 strings, but has 0"},
      {"initializer {data_type: 99}", "element type 99 is unknown"},
      {"initializer {}", "no element type"},
      {"initializer {data_type: 1 data_location: EXTERNAL}", "by its path"},
      {"sparse_initializer {dims: 2}", "no values"},
      {"sparse_initializer {dims: 2 values {data_type: 1 dims: 1 float_data: 1}"
       "                    indices {data_type: 7 dims: 1 int64_data: 2}}",
       "sparse index [2] is out of range"},
      {"sparse_initializer {dims: 2 values {data_type: 1 dims: 1 float_data: 1}"
       "                    indices {data_type: 7 dims: 0}}",
       "do not describe"},
      {"node {name: 'n' op_type: 'If' attribute {name: 'g' type: GRAPH}}",
       "node \"n\" (If): attribute \"g\": its graph is missing"},
      {"input {name: 'x' type {sequence_type {elem_type {sequence_type {}}}}}",
       "value \"x\": containers nest only as"},
  };
  for (const auto& [graph, error] : cases) {
    EXPECT_THAT(ErrorOf(Parse(ModelWith(graph))), HasSubstr(error));
  }
}

TEST(Reader, Types) {
  const auto model = Parse(ModelWith(R"(
      input {type {tensor_type {elem_type: 1 shape {
        dim {dim_value: 0} dim {dim_param: "n"} dim {dim_value: -1}
        dim {dim_param: ""} dim {}}}}}
      input {type {optional_type {elem_type {sequence_type {elem_type {
        map_type {key_type: 8 value_type {tensor_type {elem_type: 1}}}}}}}}}
      input {})"));
  ASSERT_TRUE(model.ok()) << ErrorOf(model);
  const auto& inputs = model->graph.inputs;
  EXPECT_EQ(inputs[0].shape,
            (std::vector<Dimension>{int64_t{0}, "n", {}, {}, {}}));
  EXPECT_EQ(StrCat(inputs[1].type), "optional(sequence(map(string,float32)))");
  EXPECT_FALSE(inputs[1].shape.has_value());
  EXPECT_FALSE(inputs[2].type.known());
}

TEST(Reader, FirstIrVersionHasNoOpsetsOrAttributeTypes) {
  const auto model = Parse(Encode("ModelProto", R"(ir_version: 1 graph { node {
      attribute {i: 0} attribute {f: 0.5} attribute {ints: [1, 2]} }})"));
  ASSERT_TRUE(model.ok()) << ErrorOf(model);
  EXPECT_THAT(model->opsets, ElementsAre(Pair("", 1)));
  const auto& attributes = model->graph.nodes[0].attributes;
  EXPECT_EQ(std::get<int64_t>(attributes[0].value), 0);
  EXPECT_EQ(std::get<float>(attributes[1].value), 0.5);
  EXPECT_THAT(std::get<std::vector<int64_t>>(attributes[2].value),
              ElementsAre(1, 2));
}

TEST(Reader, Functions) {
  const auto model = Parse(Encode("ModelProto", R"(
      ir_version: 10 opset_import {domain: "local" version: 1} graph {}
      functions {
        domain: "local" name: "F" input: "x" output: "y"
        opset_import {domain: "ai.onnx" version: 18}
        attribute_proto {name: "slope" type: FLOAT f: 2}
        node {domain: "ai.onnx" op_type: "Elu"
              attribute {name: "alpha" type: FLOAT ref_attr_name: "slope"}}})"));
  ASSERT_TRUE(model.ok()) << ErrorOf(model);
  const Function& function = model->functions[0];
  EXPECT_THAT(function.opsets, ElementsAre(Pair("", 18)));
  EXPECT_EQ(std::get<float>(function.defaults[0].value), 2);
  const Node& node = function.nodes[0];
  EXPECT_EQ(node.domain, "");
  EXPECT_EQ(std::get<AttributeReference>(node.attributes[0].value).name,
            "slope");
}

TEST(Reader, BadFiles) {
  const std::pair<std::string, std::string_view> cases[] = {
      {testing::TempDir() + "absent", "No such file"},
      {testing::TempDir(), "is a directory"},
      {Write("empty", ""), "is empty"},
      {Write("lfs", "version https://git-lfs.github.com/spec/v1\n"),
       "is a Git LFS pointer, not a model; run `git lfs pull`"},
      {Write("page", "\n\n<!DOCTYPE html>"), "is an HTML page"},
      {Write("zip", "PK\3\4"), "PyTorch checkpoint"},
      {Write("prose", "Hello, world"), "not an ONNX model"},
  };
  for (const auto& [path, error] : cases) {
    EXPECT_THAT(ErrorOf(ReadModel(path)),
                AllOf(HasSubstr(path), HasSubstr(error)));
  }
}

TEST(Reader, OtherFormsOfAModelAreNamedInBytesToo) {
  EXPECT_THAT(ErrorOf(Parse("\x14\0\0\0ORTM"sv)), HasSubstr(".ort format"));
  EXPECT_THAT(ErrorOf(Parse("ir_version: 10")), HasSubstr("as textproto"));
}

TEST(Reader, EveryTruncationIsReported) {
  const std::string bytes =
      ModelWith("initializer {data_type: 2 dims: 3 raw_data: 'abc'}");
  for (size_t size = 1; size < bytes.size(); ++size) {
    EXPECT_THAT(ErrorOf(Parse(bytes.substr(0, size))), HasSubstr("truncated"));
  }
}

TEST(Reader, ModelOutlivesItsFile) {
  const std::string path = Write(
      "model", ModelWith("initializer {data_type: 8 string_data: 'kept'}"));
  const auto model = ReadModel(path);
  fs::resize_file(path, 0);
  EXPECT_TRUE(model->graph.initializers[0].tensor == Tensor::Scalar("kept"sv));
}

// Large raw data stays in the file while the rest is decoded.
TEST(Reader, TensorsOfAFileAreWholeWhateverTheirSizeAndPlace) {
  for (const int64_t size : {1, 4095, 4096, 4097, 70000}) {
    std::vector<uint8_t> letters(size);
    for (int64_t i = 0; i < size; ++i) letters[i] = 'a' + i % 23;
    const std::string text(letters.begin(), letters.end());
    const std::string start = StrCat("data_type: 2 dims: ", size);
    const std::string raw = StrCat("{", start, " raw_data: '", text, "'}");
    const std::vector<int64_t> numbers(letters.begin(), letters.end());
    const auto model = ReadModel(
        Write("model",
              ModelWith(StrCat("node {attribute {t ", raw, "} attribute {s: '",
                               text, "'}} initializer ", raw, " initializer {",
                               start, " int32_data: [", StrJoin(numbers, ","),
                               "]} initializer ", raw))));
    ASSERT_TRUE(model.ok()) << ErrorOf(model);
    const auto& attributes = model->graph.nodes[0].attributes;
    EXPECT_TRUE(std::get<Tensor>(attributes[0].value) ==
                Tensor::Vector(letters));
    EXPECT_EQ(std::get<std::string>(attributes[1].value), text);
    for (const Initializer& each : model->graph.initializers)
      EXPECT_TRUE(each.tensor == Tensor::Vector(letters)) << size;
  }
}

// A model whose one initializer is three external bytes.
std::string ExternalModel(std::string_view location,
                          std::string_view offset = "",
                          std::string_view length = "") {
  return ModelWith(
      StrCat("initializer { data_type: 2 dims: 3 data_location: EXTERNAL",
             " external_data {key: 'location' value: '", location, "'}",
             " external_data {key: 'offset' value: '", offset, "'}",
             " external_data {key: 'length' value: '", length, "'} }"));
}

TEST(ExternalData, IsReadAtItsOffset) {
  Write("plain/sub/weights", "\1\2\3\4\5");
  const auto model =
      ReadModel(Write("plain/model", ExternalModel("sub/weights", "1", "3")));
  ASSERT_TRUE(model.ok()) << ErrorOf(model);
  EXPECT_TRUE(model->graph.initializers[0].tensor ==
              Tensor::Vector<uint8_t>({2, 3, 4}));
}

TEST(ExternalData, FollowsTheLinksOfTheHuggingFaceCache) {
  Write("cache/blobs/a", ExternalModel("weights"));
  Write("cache/blobs/b", "\1\2\3");
  const fs::path snapshot = testing::TempDir() + "cache/snapshots/main";
  fs::create_directories(snapshot);
  fs::create_symlink("../../blobs/a", snapshot / "model");
  fs::create_symlink("../../blobs/b", snapshot / "weights");
  EXPECT_EQ(ErrorOf(ReadModel(snapshot / "model")), "no error");
}

// A cache as huggingface_hub 1.32 lays it out.
class HubCache : public testing::Test {
 protected:
  HubCache() {
    fs::remove_all(hub_);
    Write("hub/blobs/.huggingface-shared-blobs", "1\n");
  }

  static void Link(const fs::path& link, const fs::path& target) {
    fs::create_directories(link.parent_path());
    fs::remove(link);
    fs::create_symlink(target.lexically_relative(link.parent_path()), link);
  }

  // Returns the blob, in the repository, that `name` leads to.
  fs::path Add(const fs::path& name, std::string_view contents, bool shared) {
    const std::string hash(64, next_digit_++);
    fs::path blob = repository_ / "blobs" / hash;
    if (shared) {
      Link(blob, Write(hub_ / "blobs" / hash.substr(0, 2) / hash, contents));
    } else {
      Write(blob, contents);
    }
    Link(snapshot_ / name, blob);
    return blob;
  }

  const fs::path hub_ = testing::TempDir() + "hub";
  const fs::path repository_ = hub_ / "models--owner--name";
  const fs::path snapshot_ = repository_ / "snapshots/0123";
  char next_digit_ = '0';
};

TEST_F(HubCache, EitherFileMayBeInTheSharedStore) {
  const std::string bytes = ExternalModel("weights");
  const fs::path folder = snapshot_ / "onnx", own = hub_ / "project";
  for (const int shared : {0, 1, 2, 3}) {
    Add("onnx/model", bytes, (shared & 1) != 0);
    Add("onnx/weights", "abc", (shared & 2) != 0);
    for (const char* name : {"model", "weights"})
      Link(own / name, folder / name);
    EXPECT_EQ(ErrorOf(ReadModel(folder / "model")), "no error") << shared;
    EXPECT_EQ(ErrorOf(ReadModel(own / "model")), "no error") << shared;
    EXPECT_EQ(ErrorOf(ParseModel(std::as_bytes(std::span(bytes)),
                                 {.data_folder = folder})),
              "no error")
        << shared;
  }
}

TEST_F(HubCache, LinksThatLeadElsewhereAreRefused) {
  const auto expect_refusal = [&] {
    EXPECT_THAT(ErrorOf(ReadModel(snapshot_ / "model")),
                HasSubstr("leads out of the model's folder"));
  };
  Add("model", ExternalModel("weights"), true);
  const fs::path blob = Add("weights", "abc", true);
  const fs::path stored = fs::canonical(blob);
  const fs::path token = Write("hub/token", "abc");
  const fs::path others = Write("hub/models--other--name/blobs/a", "abc");
  const fs::path neighbour = Write("hub/blobs/00/00ab", "abc");
  for (const fs::path& target : {token, others, stored, neighbour}) {
    Link(snapshot_ / "weights", target);
    expect_refusal();
  }
  Link(snapshot_ / "weights", blob);
  const fs::path manifest = Write(stored.native() + ".refs", "abc");
  for (const fs::path& target : {token, others, manifest}) {
    Link(blob, target);
    expect_refusal();
  }
  Link(blob, stored);
  fs::remove(hub_ / "blobs/.huggingface-shared-blobs");
  expect_refusal();
}

TEST(ExternalData, Refusals) {
  const std::string outside = Write("outside", "abc");
  const fs::path weights = Write("refused/weights", "abcd");
  fs::create_symlink(outside, weights.parent_path() / "link");
  const std::pair<std::string, std::string_view> cases[] = {
      {ExternalModel(outside), "must be a relative path"},
      {ExternalModel("../outside"), "must be a relative path"},
      {ExternalModel("link"), "leads out of the model's folder"},
      {ExternalModel(""), "no location"},
      {ExternalModel("absent"), "absent: No such file"},
      {ExternalModel("weights", "2"), "is truncated"},
      {ExternalModel("weights", "18446744073709551615"), "is truncated"},
      {ExternalModel("weights", "-1"), "not a number of bytes"},
      {ExternalModel("weights", "0", "4"), "has length 4"},
  };
  for (const auto& [bytes, error] : cases) {
    EXPECT_THAT(ErrorOf(ReadModel(Write("refused/model", bytes))),
                HasSubstr(error));
  }
}

TEST(ValueReader, Containers) {
  const std::string two = "{data_type: 1 float_data: 2}";
  const std::string sequence = "{elem_type: 1 tensor_values " + two + "}";
  const auto read = [](auto message, const std::string& text,
                       const ValueType& type) {
    const auto path = Write("value", Encode(message, "name: 'v' " + text));
    EXPECT_EQ(ReadValueName(path, type), "v");
    return ReadValue(path, type);
  };

  EXPECT_TRUE(read("OptionalProto", "", {.optional = true})->is_none());
  const auto optional = read("OptionalProto", "sequence_value " + sequence,
                             {.sequence = true, .optional = true});
  EXPECT_TRUE(optional->items()[0].tensor() == Tensor::Scalar(2.f));

  const auto map = read("MapProto", "key_type: 7 keys: 5 values " + sequence,
                        {.map_key = kInt64});
  EXPECT_TRUE(map->items()[0].tensor() == Tensor::Vector<int64_t>({5}));
  EXPECT_TRUE(map->items()[1].tensor() == Tensor::Vector<float>({2}));
  EXPECT_THAT(
      ErrorOf(read("MapProto", "key_type: 7 keys: 5", {.map_key = kInt64})),
      HasSubstr("1 keys but 0 values"));
}

}  // namespace
}  // namespace tenon::onnx

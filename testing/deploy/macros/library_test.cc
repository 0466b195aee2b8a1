// Several compiled models in one program, through their typed headers.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "testing/deploy/macros/awkward.h"
#include "testing/deploy/macros/namesake.h"
#include "testing/deploy/macros/planned.h"
#include "testing/deploy/macros/triple.h"
#include "testing/deploy/macros/twice.h"
#include "testing/safety/read_hook.h"

namespace tenon::models {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(CompiledModel, AnyNameBecomesAField) {
  const auto one = [](int32_t value) {
    return Tensor::Vector<int32_t>({value});
  };
  const auto outputs = awkward::Model::Load()->Run({.input_1_2 = one(1),
                                                    .input_1 = one(2),
                                                    .class_ = one(3),
                                                    .input_0 = one(4),
                                                    .a_b = one(5),
                                                    .gr_e = one(6),
                                                    .input = one(7)});
  ASSERT_TRUE(outputs.ok()) << outputs.status().message();
  EXPECT_THAT(outputs->input_1_out.values(), ElementsAre(-1));
  EXPECT_THAT(outputs->input_1_out_2.values(), ElementsAre(-2));
  EXPECT_THAT(outputs->output_0_out.values(), ElementsAre(-4));
  EXPECT_THAT(outputs->out.values(), ElementsAre(-7));
}

TEST(CompiledModel, AnOperatorOfAnotherDomainIsNotItsNamesake) {
  const auto outputs =
      namesake::Model::Load()->Run({Tensor::Vector<float>({-1, 2})});
  ASSERT_TRUE(outputs.ok()) << outputs.status().message();
  EXPECT_THAT(outputs->y.values(), ElementsAre(10, 12));
}

TEST(CompiledModel, EachHasItsOwnWeightsOnAnyThreadAndShape) {
  const auto two = twice::Model::Load({.threads = 2});
  const auto three = triple::Model::Load({.threads = 2});
  ASSERT_TRUE(two.ok()) << two.status().message();
  ASSERT_TRUE(three.ok()) << three.status().message();
  const auto check = [&](int64_t rows) {
    const std::vector<float> ones(rows * 64, 1);
    for (int run = 0; run < 20; ++run) {
      EXPECT_THAT(two->Run({{{rows, 64}, ones.data()}})->y.values(), Each(2));
      EXPECT_THAT(three->Run({{{rows, 64}, ones.data()}})->y.values(), Each(3));
    }
  };
  const std::jthread other(check, 50);
  check(1);
}

class FixedShapes : public testing::Test {
 protected:
  static constexpr int64_t kRows = 300;

  Result<planned::Outputs> Run(float value, int64_t pick = 63,
                               int64_t rows = kRows) const {
    const std::vector<float> x(rows * 64, value);
    return model_.Run({.x = {{rows, 4, 16}, x.data()},
                       .picks = Tensor::Vector<int64_t>({0, pick}),
                       .none = Tensor::Vector<float>({}),
                       .unused = Tensor::Vector<float>({1, 2, 3})});
  }

  const planned::Model model_ = *planned::Model::Load(
      {.threads = 2, .weights = "testing/deploy/macros/planned.weights"});
};

TEST_F(FixedShapes, OutputsOutlastLaterRunsOnAnyThread) {
  const auto check = [&](float first) {
    std::vector<planned::Outputs> kept(5);
    for (int run = 0; run < 5; ++run) kept[run] = *Run(first + run);
    for (int run = 0; run < 5; ++run) {
      EXPECT_THAT(kept[run].y.shape(), ElementsAre(kRows, 4, 16));
      EXPECT_THAT(kept[run].y.values(), Each(-6 * (first + run)));
      EXPECT_THAT(kept[run].z.shape(), ElementsAre(kRows, 2));
      EXPECT_THAT(kept[run].z.values(), Each(2 * (first + run)));
      EXPECT_THAT(kept[run].empty.shape(), ElementsAre(0));
    }
  };
  const std::jthread other(check, 10);
  check(1);
}

TEST_F(FixedShapes, WrongInputsAreRefusedAndTheModelRunsOn) {
  EXPECT_THAT(Run(1, 0, 2).status().message(),
              HasSubstr("expects float32[300,4,16], got float32[2,4,16]"));
  EXPECT_THAT(Run(1, 64).status().message(),
              AllOf(HasSubstr("(Gather, opset 21): "), HasSubstr("64"),
                    HasSubstr("its inputs are float32[300,64], int64[2]")));
  EXPECT_THAT(Run(1)->y.values(), Each(-6));
}

TEST(CompiledModel, WeightsThatChangeDuringTheLoadAreRefused) {
  namespace fs = std::filesystem;
  const std::string path = testing::TempDir() + "twice.weights";
  for (const auto change : {CutShort, RewriteInPlace}) {
    // Before its header, and before its one tensor.
    for (const int reads : {0, 1}) {
      fs::remove(path);
      fs::copy_file("testing/deploy/macros/twice.weights", path);
      fs::permissions(path, fs::perms::owner_all);
      Status status;
      EXPECT_TRUE(InterruptRead(
          reads, [&] { change(path); },
          [&] { status = twice::Model::Load({.weights = path}).status(); }));
      EXPECT_THAT(status.message(), HasSubstr("changed while it was being"));
    }
  }
}

TEST(CompiledModel, WrongInputsAreRefused) {
  const auto model = triple::Model::Load();
  const auto why = [&](const triple::Inputs& inputs) {
    return std::string(model->Run(inputs).status().message());
  };
  EXPECT_THAT(why({}), HasSubstr("\"x\""));
  EXPECT_THAT(why({Tensor::Vector<float>({1})}),
              HasSubstr("expects float32[n,64], got float32[1]"));
  EXPECT_THAT(why({Tensor::Of({1, 64}, std::vector<double>(64))}),
              HasSubstr("got float64[1,64]"));
}

}  // namespace
}  // namespace tenon::models

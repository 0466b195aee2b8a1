#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tenon/tenon.h"
#include "testing/safety/busy_model.h"

namespace tenon {
namespace {

using testing::HasSubstr;

class RunOptionsTest : public testing::Test {
 protected:
  std::string ErrorOf(const RunOptions& options) const {
    return std::string(session_.Run(Rows(3), options).status().message());
  }

  const Session session_ = *Session::Load(kBusyModel, {.threads = 1});
  const std::vector<Value> all_ = *session_.Run(Rows(3));
  const std::string first_ = session_.outputs()[0].name;
  const std::string second_ = session_.outputs()[1].name;
};

TEST_F(RunOptionsTest, OutputsComeInTheOrderAsked) {
  const auto outputs = *session_.Run(Rows(3), {.outputs = {second_, first_}});
  ASSERT_EQ(outputs.size(), 2);
  EXPECT_EQ(outputs[0].tensor(), all_[1].tensor());
  EXPECT_EQ(outputs[1].tensor(), all_[0].tensor());
}

TEST_F(RunOptionsTest, BuffersCountTheOutputsAsked) {
  std::vector<std::byte> memory(all_[0].tensor().bytes());
  const std::span<std::byte> buffers[] = {{}, memory};
  std::vector<size_t> checked;
  const auto check = [&](size_t i, const Tensor&) {
    checked.push_back(i);
    return Ok();
  };
  const auto outputs = *session_.Run(Rows(3), {.outputs = {second_, first_},
                                               .buffers = buffers,
                                               .check_buffer = check});
  EXPECT_EQ(outputs[1].tensor().raw(), memory.data());
  EXPECT_EQ(outputs[1].tensor(), all_[0].tensor());
  EXPECT_THAT(checked, testing::AllOf(testing::Contains(1), testing::Each(1)));
}

TEST_F(RunOptionsTest, PlacesNeedNoBuffers) {
  EXPECT_TRUE(
      Same(session_.Run(Rows(3), {.places = {OutputPlace::kHost,
                                             OutputPlace::kWhereComputed}}),
           all_));
}

TEST_F(RunOptionsTest, MistakesAreNamed) {
  const std::span<std::byte> two[2] = {};
  EXPECT_THAT(ErrorOf({.outputs = {"absent"}}),
              HasSubstr("no output \"absent\""));
  EXPECT_THAT(ErrorOf({.outputs = {first_, first_}}), HasSubstr("twice"));
  EXPECT_THAT(ErrorOf({.outputs = {first_}, .buffers = two}),
              HasSubstr("asks for 1 output(s), but there are 2 buffer(s)"));
  EXPECT_THAT(ErrorOf({.places = std::vector(7, OutputPlace::kHost)}),
              HasSubstr("7 places"));
  EXPECT_THAT(session_.Run(Rows(3), std::span(two, 0)).status().message(),
              HasSubstr("there are 0 buffer(s)"));
}

TEST_F(RunOptionsTest, AFlagOrAPollEndsTheRun) {
  const std::atomic<bool> cancel = true;
  EXPECT_THAT(ErrorOf({.cancel = &cancel}), HasSubstr("cancelled"));
  int polls = 0;
  EXPECT_THAT(
      ErrorOf({.poll = [&] { return ++polls < 3 ? Ok() : Invalid("enough"); }}),
      HasSubstr("enough"));
  EXPECT_EQ(polls, 3);
}

}  // namespace
}  // namespace tenon

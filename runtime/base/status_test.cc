#include "runtime/base/status.h"

#include <gtest/gtest.h>

#include <optional>
#include <string>

namespace tenon {
namespace {

TEST(Status, PlacesGoBeforeTheMessageAndKeepTheCode) {
  const Status error = Unsupported("type ", 7).At("input ", 1).At("node");
  EXPECT_EQ(error.message(), "node: input 1: type 7");
  EXPECT_EQ(error.code(), StatusCode::kUnsupported);
  EXPECT_TRUE(Ok().At("node").ok());
}

TEST(Result, HoldsAnEmptyOptionalAsAValue) {
  Result<std::optional<std::string>> result = std::nullopt;
  ASSERT_TRUE(result.ok());
  EXPECT_EQ(*result, std::nullopt);
}

}  // namespace
}  // namespace tenon

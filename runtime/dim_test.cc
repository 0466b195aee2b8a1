#include "runtime/dim.h"

#include <gtest/gtest.h>

#include <cstdint>

#include "runtime/tensor.h"

namespace tenon {
namespace {

TEST(Dim, BroadcastingIsNotTheMaximum) {
  EXPECT_EQ(Broadcast(0, 1), Dim(0));
  EXPECT_EQ(Broadcast(1, 7), Dim(7));
  EXPECT_EQ(Broadcast(0, 7), std::nullopt);
  EXPECT_EQ(Broadcast(Dim::Unknown(), 7), Dim(7));
  EXPECT_TRUE(Broadcast(Dim::Unknown(), 1)->is_unknown());
}

TEST(Dim, DivisionRoundsDown) {
  EXPECT_EQ(FloorDivide(-7, 2), -4);
  EXPECT_EQ(CeilDivide(7, 2), 4);
}

TEST(Dim, WhatCannotBeComputedIsUnknown) {
  EXPECT_TRUE((Dim(INT64_MAX) + 1).is_unknown());
  EXPECT_TRUE((Dim(INT64_MAX) * 2).is_unknown());
  EXPECT_TRUE(FloorDivide(1, 0).is_unknown());
  EXPECT_TRUE(FloorDivide(INT64_MIN, -1).is_unknown());
  EXPECT_NE(Dim::Unknown(), Dim::Unknown());
  EXPECT_FALSE(Conflict(Dim::Unknown(), 3));
}

TEST(CheckedBytes, RefusesWhatNoMachineHolds) {
  constexpr int64_t kHuge = int64_t{1} << 40;
  EXPECT_EQ(*CheckedBytes(ElementType::kFloat32, {2, 3}), 24);
  EXPECT_FALSE(CheckedBytes(ElementType::kFloat32, {2, -1}).ok());
  EXPECT_FALSE(CheckedBytes(ElementType::kFloat32, {kHuge, 0, kHuge}).ok());
}

}  // namespace
}  // namespace tenon

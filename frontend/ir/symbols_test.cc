#include "frontend/ir/symbols.h"

#include <gtest/gtest.h>

#include <cstdint>

#include "runtime/base/text.h"

namespace tenon::ir {
namespace {

struct Symbols : testing::Test {
  SymbolTable table;
  const Dim a = table.NewSymbol("a");
  const Dim b = table.NewSymbol("b");
};

TEST_F(Symbols, EqualPolynomialsAreEqual) {
  EXPECT_EQ((a + b) * (a - b), a * a - b * b);
  EXPECT_EQ(a + 3 - a, 3);
  EXPECT_EQ(FloorDivide(a * b * 12, b * 4), a * 3);
  EXPECT_NE(FloorDivide(a, 2) * 2, a);
  EXPECT_NE(table.NewSymbol("a"), a);
}

TEST_F(Symbols, ExtremesUseThatExtentsAreNotNegative) {
  EXPECT_EQ(Max(a, 0), a);
  EXPECT_EQ(Min(a + b, a), a);
  EXPECT_EQ(Min(a, INT64_MAX), a);
  EXPECT_EQ(Min(a, b), Min(b, a));
  EXPECT_NE(Max(a - 1, 0), a - 1);
}

TEST_F(Symbols, BroadcastingIsASetAndNotAMaximum) {
  const Dim both = *Broadcast(a, b);
  EXPECT_EQ(Broadcast(b, both), both);
  EXPECT_EQ(Broadcast(b, a), both);
  EXPECT_EQ(Broadcast(a, 1), a);
  EXPECT_NE(both, Max(a, b));
}

TEST_F(Symbols, AnExtentWithANumberForZeroIsPositiveAndAbsorbsIt) {
  const Dim replaced = Max(a, 5 * (1 - a));
  EXPECT_TRUE((replaced - 1).NeverNegative());
  EXPECT_EQ(Broadcast(replaced, a), replaced);
  EXPECT_NE(replaced, a);
  EXPECT_NE(replaced, Max(a, 6 * (1 - a)));
  // A 1 broadcasts with 0, to 0.
  EXPECT_FALSE((*Broadcast(replaced, b) - 1).NeverNegative());
  EXPECT_NE(Broadcast(Max(a, 1 - a), a), Max(a, 1 - a));
}

TEST_F(Symbols, PrintAsFormulas) {
  EXPECT_EQ(StrCat(Dims{a * 2, FloorDivide(a + 1, 2), Min(a, 512)}),
            "[2*a,floor((a+1)/2),min(a,512)]");
}

TEST_F(Symbols, AFormulaThatExplodesBecomesUnknown) {
  Dim power = a + b;
  for (int i = 0; i < 100; ++i) power = power * power;
  EXPECT_TRUE(power.is_unknown());
}

}  // namespace
}  // namespace tenon::ir

#include "frontend/ir/graph.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>

#include "frontend/ir/builder.h"
#include "frontend/ir/verify.h"
#include "ops/math/add_op.h"
#include "ops/math/relu_op.h"

namespace tenon::ir {
namespace {

using testing::HasSubstr;

struct GraphTest : testing::Test {
  ValueId Input(const Dims& dims) {
    return graph.AddInput({{ElementType::kFloat32}, dims}, "");
  }

  Graph graph{std::make_shared<SymbolTable>()};
  Builder builder{graph, Origin{"sum", "Add", 14}};
};

TEST_F(GraphTest, ReplacingANodeErasesWhatOnlyItUsed) {
  const ValueId x = Input({2});
  const ValueId positive = builder.Emit(ops::ReluOp{}, {x});
  const ValueId sum = builder.Emit(ops::AddOp{}, {positive, positive});
  graph.AddOutput(sum);

  ASSERT_TRUE(Builder(graph, *graph.value(sum).producer).Replace({x}).ok());
  EXPECT_TRUE(graph.nodes().empty());
  EXPECT_TRUE(graph.value(x).users.empty());
  EXPECT_EQ(graph.outputs()[0], x);
  EXPECT_TRUE(Verify(graph).ok());
}

TEST_F(GraphTest, TheFirstErrorSticksAndNamesTheNode) {
  builder.Emit(ops::ReluOp{},
               {builder.Emit(ops::AddOp{}, {Input({2, 3}), Input({4})})});
  EXPECT_EQ(builder.status().message(),
            "node \"sum\" (Add, opset 14): cannot broadcast [2,3] with [4]");
}

TEST_F(GraphTest, TheVerifierFindsAValueThatIsReadTooEarly) {
  const ValueId x = Input({2});
  const ValueId first = builder.Emit(ops::ReluOp{}, {x});
  graph.AddOutput(builder.Emit(ops::ReluOp{}, {first}));
  graph.ReplaceUses(x, graph.outputs()[0]);
  EXPECT_THAT(Verify(graph).message(), HasSubstr("too early"));
}

TEST_F(GraphTest, TheVerifierFindsMixedTypes) {
  const ValueId other = Input({2});
  graph.AddOutput(builder.Emit(ops::AddOp{}, {Input({2}), other}));
  graph.ReplaceUses(other, builder.Integers({1, 2}));
  EXPECT_THAT(Verify(graph).message(), HasSubstr("cannot have type int64"));
}

}  // namespace
}  // namespace tenon::ir

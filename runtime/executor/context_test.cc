// The executor, on kernels that count how often each of their stages runs.

#include "runtime/executor/context.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace tenon {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

struct Counts {
  int creates = 0;
  int reshapes = 0;
  int runs = 0;
  bool ran_in_place = false;
  bool operands_overlapped = false;
  ptrdiff_t distance = 0;  // From the input to the output, in bytes.
};

// Adds one to each element, and refuses a negative one.
class Increment final : public Kernel {
 public:
  explicit Increment(Counts& counts) : counts_(counts) { ++counts.creates; }

  Status Reshape(const KernelCall&,
                 std::unique_ptr<KernelPlan>&) const override {
    ++counts_.reshapes;
    return Ok();
  }

  Status Run(const KernelCall& call, const KernelPlan*) const override {
    const Tensor& input = call.inputs[0]->tensor();
    Tensor& output = call.outputs[0]->tensor();
    ++counts_.runs;
    counts_.ran_in_place = input.raw() == output.raw();
    counts_.distance = output.raw() - input.raw();
    counts_.operands_overlapped =
        std::abs(counts_.distance) < static_cast<ptrdiff_t>(input.bytes());
    for (int64_t i = 0; i < output.size(); ++i) {
      const int64_t x = input.data<int64_t>()[i % input.size()];
      if (x < 0) return Invalid("negative");
      output.mutable_data<int64_t>()[i] = x + 1;
    }
    return Ok();
  }

 private:
  Counts& counts_;
};

Result<std::unique_ptr<Kernel>> Create(const void* op, KernelSetup&) {
  return std::unique_ptr<Kernel>(std::make_unique<Increment>(
      *const_cast<Counts*>(static_cast<const Counts*>(op))));
}

constexpr Behavior kSameShape = {
    .relation =
        [](const void*, const Inference& inference) {
          inference.outputs[0]->shape = inference.inputs[0]->shape;
          return Ok();
        },
    .reusable = {1}};
// The output has the shape that the input holds.
constexpr Behavior kStatedShape = {
    .relation =
        [](const void*, const Inference& inference) {
          inference.outputs[0]->shape = inference.inputs[0]->Integers();
          return Ok();
        },
    .decides_shape = {1}};
constexpr KernelDef kIncrement = {&kSameShape, Create};
constexpr Behavior kNeverInPlace = {.relation = kSameShape.relation};
constexpr KernelDef kApart = {&kNeverInPlace, Create};
constexpr KernelDef kFill = {&kStatedShape, Create};

// Each step reads the one before.
class Chain {
 public:
  explicit Chain(const std::vector<const KernelDef*>& kernels) {
    Blueprint blueprint;
    blueprint.slots.assign(kernels.size() + 1, {{ElementType::kInt64}});
    blueprint.inputs = {0};
    blueprint.outputs = {static_cast<SlotId>(kernels.size())};
    for (SlotId i = 0; i < std::ssize(kernels); ++i) {
      counts_.push_back(std::make_shared<Counts>());
      blueprint.steps.push_back(
          {StrCat("step ", i), kernels[i], counts_.back(), {i}, {i + 1}});
    }
    program_ = *Program::Create(std::move(blueprint), Host(), pool_);
    context_ = *Context::Create(*program_, pool_);
  }

  Result<Tensor> Run(const std::vector<int64_t>& input) {
    const Value value = Tensor::Vector(input);
    TENON_ASSIGN(const auto outputs, context_->Run({&value, 1}));
    EXPECT_EQ(value.tensor(), Tensor::Vector(input));
    return outputs[0].tensor();
  }

  const Counts& counts(size_t step) const { return *counts_[step]; }

 private:
  ThreadPool pool_{1};
  std::vector<std::shared_ptr<Counts>> counts_;
  std::unique_ptr<const Program> program_;
  std::unique_ptr<Context> context_;
};

TEST(Context, PlansAgainOnlyWhenAShapeChanges) {
  Chain chain({&kIncrement, &kIncrement});
  const Tensor first = *chain.Run({1, 2});
  EXPECT_THAT(chain.Run({5, 6})->values<int64_t>(), ElementsAre(7, 8));
  EXPECT_EQ(chain.counts(1).reshapes, 1);
  EXPECT_THAT(chain.Run({0})->values<int64_t>(), ElementsAre(2));
  EXPECT_EQ(chain.counts(1).reshapes, 2);
  EXPECT_EQ(chain.counts(1).creates, 1);
  EXPECT_THAT(first.values<int64_t>(), ElementsAre(3, 4));
}

TEST(Context, PlansAgainWhenComputedDataDecidesAShape) {
  Chain chain({&kIncrement, &kFill, &kIncrement});
  EXPECT_THAT(chain.Run({1})->values<int64_t>(), ElementsAre(4, 4));
  EXPECT_THAT(chain.Run({1})->values<int64_t>(), ElementsAre(4, 4));
  EXPECT_EQ(chain.counts(2).reshapes, 1);
  EXPECT_THAT(chain.Run({2})->values<int64_t>(), ElementsAre(5, 5, 5));
  EXPECT_EQ(chain.counts(0).reshapes, 1);
}

TEST(Context, OverwritesADyingValueButNeverAnInput) {
  Chain chain({&kIncrement, &kIncrement, &kIncrement});
  EXPECT_THAT(chain.Run({1})->values<int64_t>(), ElementsAre(4));
  EXPECT_FALSE(chain.counts(0).ran_in_place);
  EXPECT_TRUE(chain.counts(1).ran_in_place);
}

// Sizes that creep, jump and shrink, in two values that live at once.
TEST(Context, KeepsValuesApartAsTheirSizesChange) {
  Chain chain({&kApart, &kApart, &kIncrement, &kApart});
  for (const size_t size :
       {8, 9, 10, 521, 522, 523, 1035, 5000, 4999, 8, 600}) {
    EXPECT_THAT(chain.Run(std::vector<int64_t>(size, 1))->values<int64_t>(),
                AllOf(SizeIs(size), Each(5)));
    EXPECT_FALSE(chain.counts(1).operands_overlapped) << size;
    EXPECT_TRUE(chain.counts(2).ran_in_place) << size;
  }
}

TEST(Context, LeavesValuesWhereTheyAreWhileSizesCreep) {
  Chain chain({&kApart, &kApart, &kApart});
  std::vector<ptrdiff_t> distances;
  for (size_t size = 100; size < 200; ++size) {
    ASSERT_TRUE(chain.Run(std::vector<int64_t>(size)).ok());
    if (size > 100) distances.push_back(chain.counts(1).distance);
  }
  EXPECT_THAT(distances, Each(distances[0]));
}

TEST(Context, SkipsAStepWhoseOutputsAreEmpty) {
  Chain chain({&kIncrement});
  EXPECT_EQ(chain.Run({})->size(), 0);
  EXPECT_EQ(chain.counts(0).runs, 0);
}

TEST(Context, NamesTheStepThatFailsAndThenRunsAgain) {
  Chain chain({&kIncrement, &kIncrement});
  EXPECT_THAT(chain.Run({-1}).status().message(),
              HasSubstr("step 0: negative; its inputs are int64[1]"));
  EXPECT_THAT(chain.Run({1})->values<int64_t>(), ElementsAre(3));
}

}  // namespace
}  // namespace tenon

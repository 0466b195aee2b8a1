#include "runtime/value.h"

#include <gtest/gtest.h>

#include <set>
#include <vector>

namespace tenon {
namespace {

std::vector<int> Numbers(const Value& sequence) {
  std::vector<int> numbers;
  for (const Value& item : sequence.items())
    numbers.push_back(*item.tensor().data<int>());
  return numbers;
}

TEST(Value, AppendingChangesNoOtherSequence) {
  Value stem = Value::Sequence({});
  std::vector<int> numbers;
  for (int i = 0; i < 20; ++i) {
    const Value first = stem.Appended(Tensor::Scalar(i));
    const Value second = stem.Appended(Tensor::Scalar(-1));
    EXPECT_EQ(Numbers(stem), numbers);
    numbers.push_back(-1);
    EXPECT_EQ(Numbers(second), numbers);
    numbers.back() = i;
    EXPECT_EQ(Numbers(first), numbers);
    stem = first;
  }
}

TEST(Value, AppendingRarelyMovesTheItems) {
  std::vector<Value> sequences = {Value::Sequence({})};
  std::set<const Value*> arrays;
  for (int i = 0; i < 1000; ++i) {
    sequences.push_back(sequences.back().Appended(Tensor::Scalar(i)));
    arrays.insert(sequences.back().items().data());
  }
  EXPECT_LE(arrays.size(), 10);
}

TEST(Value, HasNoOwningDeviceWithABorrowedTensor) {
  const int number = 0;
  const Tensor borrowed = Tensor::Borrow(ElementType::kInt32, {}, &number);
  const Tensor owned = Tensor::Scalar(1);
  const Value whole = Value::Sequence({}).Appended(owned).Appended(owned);
  EXPECT_EQ(whole.owning_device(), &Host());
  EXPECT_EQ(Value::Sequence({owned, owned}).owning_device(), &Host());
  EXPECT_EQ(whole.Appended(borrowed).Appended(owned).owning_device(), nullptr);
  EXPECT_EQ(Value::Sequence({owned, borrowed, owned}).owning_device(), nullptr);
}

}  // namespace
}  // namespace tenon

// Checks an ensemble of decision trees, and evaluates it.

#ifndef TENON_OPS_ML_FOREST_H_
#define TENON_OPS_ML_FOREST_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// The trees as an operator lists them. Branches may share a subtree.
struct ForestDescription {
  // These two are numbered as in TreeEnsemble.
  enum class Aggregate : uint8_t { kAverage, kSum, kMin, kMax };
  enum class Mode : uint8_t {
    kLessOrEqual,
    kLess,
    kGreaterOrEqual,
    kGreater,
    kEqual,
    kNotEqual,
    kMember,
    kLeaf,
  };

  struct Node {
    Mode mode = Mode::kLeaf;
    // Otherwise NaN is compared like any value, and so passes only kNotEqual.
    bool missing_passes = false;
    int64_t feature = 0;
    double threshold = 0;
    // Positions in `nodes`.
    int64_t if_true = 0;
    int64_t if_false = 0;
  };

  struct Vote {
    int64_t node;
    int64_t target;
    double weight;
  };

  std::vector<Node> nodes;
  std::vector<int64_t> roots;
  // For each node of kMember, in order. They hold no NaN.
  std::vector<std::vector<double>> sets;
  // Only those of leaves count.
  std::vector<Vote> votes;
  int64_t targets = 0;
  Aggregate aggregate = Aggregate::kSum;
  // Added to the aggregate: one for each target, or none.
  std::vector<double> base_values;
};

// The numbers of an attribute that is a tensor. None if it is absent.
Result<std::vector<double>> ReadNumbers(std::string_view attribute,
                                        const std::optional<Tensor>& tensor);

class Forest {
 public:
  // The scratch holds the scores, as doubles.
  struct Plan {
    uint64_t scratch_bytes;
  };

  // The description's positions must be in range. This checks all else.
  static Result<Forest> Build(ForestDescription description);

  Result<Plan> PlanFor(const Tensor& x) const;

  // `x` is float32 or float64, or int32 or int64, which are compared as
  // float32. `scores` is a matrix of floats, with a column for each target.
  void Evaluate(const Tensor& x, Tensor& scores, const KernelCall& call) const;

 private:
  // Their loads overlap, where one tree would wait for each in turn.
  static constexpr int64_t kTreesInStep = 8;

  enum class Test : uint8_t { kAtMost, kEqual, kMember };

  // Every comparison is turned into one of the tests. A leaf leads to itself,
  // so that trees of any depths can be walked in step.
  struct Node {
    union {
      double threshold;
      uint32_t set;
    };
    uint32_t feature;
    uint32_t next[2];  // If the test fails, and if it passes.
    Test test;
    bool missing_passes;
  };

  struct Vote {
    int64_t target;
    double weight;
  };

  static Node Compile(const ForestDescription::Node& branch);
  void AddVotes(const ForestDescription& description);

  template <bool kOnlyAtMost>
  bool Passes(const Node& node, double value) const;
  template <bool kOnlyAtMost, typename T>
  void Walk(const T* sample, const uint32_t* roots, double* scores) const;
  template <typename T>
  void Score(const Tensor& x, int64_t begin, int64_t end, double* scores) const;
  void Tally(uint32_t leaf, double* scores) const;
  void Finish(std::span<double> scores) const;

  std::vector<Node> nodes_;
  std::vector<uint32_t> roots_;            // Padded with a leaf of no votes.
  std::vector<std::vector<double>> sets_;  // Each is sorted.
  std::vector<Vote> votes_;
  // Where the votes of each node start, and where the last end.
  std::vector<uint32_t> first_votes_;
  std::vector<double> base_values_;
  ForestDescription::Aggregate aggregate_ = {};
  bool only_at_most_ = true;
  int64_t trees_ = 0;
  int64_t targets_ = 0;
  int64_t features_ = 1;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_FOREST_H_

#include "frontend/passes/fuse_chains.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/passes/activation_of.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/rewrite.h"
#include "ops/cpu/elementwise/chain_limits.h"
#include "ops/fused/elementwise_chain_op.h"
#include "ops/math/add_op.h"
#include "ops/math/clip_op.h"
#include "ops/math/div_op.h"
#include "ops/math/max_op.h"
#include "ops/math/min_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/pow_op.h"
#include "ops/math/prelu_op.h"
#include "ops/math/sub_op.h"

namespace tenon::passes {
namespace {

using ops::ElementwiseChainOp;

// Fewer elements never leave the L1 cache.
constexpr int64_t kFewestElements = 1024;

// A node as the steps of a chain.
struct Link {
  std::string_view name;  // Of its operator, or Mul for a power.
  ops::ActivationAttributes activation;
  ValueId first;
  ValueId second;
  ValueId result;
  // Whether a second step combines the first one's result with `second` again.
  bool repeats = false;
};

// Whether `part` is known to lack an axis of `whole`, along which it repeats.
bool IsBroadcast(const Fact& part, const Fact& whole) {
  if (!part.shape || !whole.shape) return false;
  for (size_t back = 1; back <= whole.rank(); ++back) {
    if ((back > part.rank() || part.dims()[part.rank() - back] == 1) &&
        whole.dims()[whole.rank() - back] != 1)
      return true;
  }
  return false;
}

// A chain would let a slope enlarge x, which PRelu refuses.
bool IsKnownToFit(const Fact& slope, const Fact& x) {
  if (!slope.shape || !x.shape || slope.rank() > x.rank()) return false;
  for (size_t back = 1; back <= slope.rank(); ++back) {
    const Dim extent = slope.dims()[slope.rank() - back];
    if (extent != 1 &&
        (!extent.is_number() || extent != x.dims()[x.rank() - back]))
      return false;
  }
  return true;
}

// The kernel of Pow also multiplies these out.
std::optional<Link> PowerLink(const ir::Node& node, const Rewriter& rewriter) {
  const ValueId x = node.inputs[0];
  const Fact &base = rewriter.fact(x),
             &exponent = rewriter.fact(node.inputs[1]);
  const std::optional<double> number = SoleNumber(exponent);
  if ((number != 2 && number != 3) ||
      exponent.rank() > (base.shape ? base.rank() : 0))
    return std::nullopt;
  return Link{"Mul", {}, x, x, node.outputs[0], /*repeats=*/number == 3};
}

std::optional<Link> LinkOf(const ir::Node& node, const ir::Target& target,
                           const Rewriter& rewriter) {
  const Op& op = node.op;
  if (!op.traits().elementwise ||
      rewriter.fact(node.outputs[0]).type.element != ElementType::kFloat32)
    return std::nullopt;
  const ValueId x = node.inputs[0], y = node.outputs[0];
  if (const auto activation = ActivationOf(node, target, rewriter))
    return Link{op.def().name, *activation, x, x, y};
  if (node.inputs.size() != 2) return std::nullopt;
  if (op.Is<ops::PowOp>()) return PowerLink(node, rewriter);
  if (op.Is<ops::AddOp>() || op.Is<ops::SubOp>() || op.Is<ops::MulOp>() ||
      op.Is<ops::DivOp>() || op.Is<ops::MaxOp>() || op.Is<ops::MinOp>() ||
      (op.Is<ops::PReluOp>() &&
       IsKnownToFit(rewriter.fact(node.inputs[1]), rewriter.fact(x))))
    return Link{op.def().name, {}, x, node.inputs[1], y};
  return std::nullopt;
}

// A small program should not link the kernel of chains for a value that is
// known to be small, nor for a padding mask such as [batch, 1, 1, length].
bool IsWorthAChain(const Fact& result) {
  if (!result.shape) return true;
  const Dims& dims = result.dims();
  if (const std::optional<Shape> shape = ToNumbers(dims))
    return Product(*shape) >= kFewestElements;
  const auto ones = std::ranges::count(dims, Dim(1));
  return ones < 2 || ones < std::ranges::count_if(dims, &Dim::is_number);
}

// The links of one chain, which grows from its last towards the inputs.
class Formula {
 public:
  // Returns false, and changes nothing, if the chain has no room for it.
  bool Prepend(const Link& link) {
    links_.insert(links_.begin(), link);
    if (StepCount() <= kMostChainSteps && Inputs().size() <= kMostChainInputs &&
        Functions().size() <= std::size(kSlots))
      return true;
    links_.erase(links_.begin());
    return false;
  }

  // Two sums, as of a transformer's embeddings, read nearly as much in one pass
  // as in two, and would be the only chain of many a small program.
  bool SavesWork() const {
    const auto sums =
        std::ranges::count(links_, ops::AddOp::kDef.name, &Link::name);
    return links_.size() > (sums == 2 ? 2 : 1);
  }

  ValueId Emit(Rewriter& rewriter) const {
    ElementwiseChainOp op;
    const std::vector<const ActivationDef*> functions = Functions();
    for (size_t i = 0; i < functions.size(); ++i)
      op.*kSlots[i].field = functions[i];
    const ValueIds inputs = Inputs();
    std::map<ValueId, int64_t> numbers;
    int64_t count = 0;
    for (const ValueId input : inputs) numbers[input] = count++;
    for (const Link& link : links_) {
      const int64_t second = numbers[link.second];
      AddStep(link, numbers[link.first], second, op);
      if (link.repeats) AddStep(link, count++, second, op);
      numbers[link.result] = count++;
    }
    return rewriter.Emit(op, inputs);
  }

 private:
  static constexpr struct {
    std::string_view name;
    const ActivationDef* ElementwiseChainOp::* field;
  } kSlots[] = {{"f", &ElementwiseChainOp::f},
                {"g", &ElementwiseChainOp::g},
                {"h", &ElementwiseChainOp::h},
                {"k", &ElementwiseChainOp::k}};

  static void AddStep(const Link& link, int64_t first, int64_t second,
                      ElementwiseChainOp& op) {
    const ops::ActivationAttributes& given = link.activation;
    std::string_view name = link.name;
    float alpha = given.alpha.value_or(0), beta = given.beta.value_or(0);
    if (given.function != nullptr) {
      name = std::ranges::find_if(kSlots, [&](const auto& slot) {
               return op.*slot.field == given.function;
             })->name;
    } else if (name == ops::ClipOp::kDef.name) {
      alpha = given.min.value_or(-INFINITY);
      beta = given.max.value_or(INFINITY);
    }
    op.steps.emplace_back(name);
    op.operands.insert(op.operands.end(), {first, second});
    op.parameters.insert(op.parameters.end(), {alpha, beta});
  }

  size_t StepCount() const {
    return links_.size() + std::ranges::count_if(links_, &Link::repeats);
  }

  ValueIds Inputs() const {
    ValueIds inputs;
    for (const Link& link : links_) {
      for (const ValueId operand : {link.first, link.second}) {
        if (std::ranges::count(links_, operand, &Link::result) == 0 &&
            std::ranges::count(inputs, operand) == 0)
          inputs.push_back(operand);
      }
    }
    return inputs;
  }

  std::vector<const ActivationDef*> Functions() const {
    std::vector<const ActivationDef*> functions;
    for (const Link& link : links_) {
      const ActivationDef* const function = link.activation.function;
      if (function != nullptr && std::ranges::count(functions, function) == 0)
        functions.push_back(function);
    }
    return functions;
  }

  std::vector<Link> links_;
};

// The chain that ends in a node. It takes in a producer once it has all of that
// one's readers, unless it would then repeat its work along a broadcast axis.
ValueId EmitChain(const ir::Graph& graph, ir::NodeId last,
                  const ir::Target& target, Rewriter& rewriter) {
  std::optional<Link> link = LinkOf(graph.node(last), target, rewriter);
  if (!link || !IsWorthAChain(graph.fact(link->result))) return kNoValue;
  const Fact& result = graph.fact(link->result);
  Formula formula;
  std::set<ir::NodeId> members;
  // Last in, first out: a link then tends to follow the one that it reads, and
  // finds that result in registers.
  std::vector<std::pair<ir::NodeId, Link>> ready = {{last, *link}};
  while (!ready.empty()) {
    const auto [id, next] = ready.back();
    ready.pop_back();
    if (members.contains(id) || !formula.Prepend(next)) continue;
    members.insert(id);
    const auto is_member = [&](ir::NodeId user) {
      return members.contains(user);
    };
    for (const ValueId operand : {next.second, next.first}) {
      const ir::Value& value = graph.value(operand);
      if (!value.producer || value.is_output ||
          !std::ranges::all_of(value.users, is_member) ||
          IsBroadcast(value.fact, result))
        continue;
      link = LinkOf(graph.node(*value.producer), target, rewriter);
      if (link) ready.emplace_back(*value.producer, *link);
    }
  }
  return formula.SavesWork() ? formula.Emit(rewriter) : kNoValue;
}

}  // namespace

Status FuseChains(ir::Graph& graph, const PassContext& context) {
  int64_t& rewrites = context.ledger.rewrites[{__FILE_NAME__}];
  // From the outputs up, so that a chain starts at its last node.
  const std::vector<ir::NodeId> nodes = graph.nodes();
  for (const ir::NodeId id : std::views::reverse(nodes)) {
    if (!graph.Has(id) || !graph.node(id).op.traits().elementwise) continue;
    const auto build = [&](ir::Builder& builder) {
      return Replacement{{EmitChain(graph, id, context.target, builder)}};
    };
    TENON_ASSIGN(const bool has_changed, TryRewrite(graph, id, context, build));
    rewrites += has_changed;
  }
  return Ok();
}

}  // namespace tenon::passes

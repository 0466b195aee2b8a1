#include "frontend/lower/evaluate.h"

#include <utility>

#include "frontend/lower/lower.h"
#include "runtime/executor/context.h"
#include "runtime/executor/program.h"

namespace tenon::lower {

Result<std::vector<Value>> Evaluate(const ir::Graph& graph,
                                    const ir::Target& target,
                                    const Limits& limits, ThreadPool& pool,
                                    const Allocator& allocator) {
  TENON_ASSIGN(Blueprint blueprint, Lower(graph, target.OnHost()));
  TENON_ASSIGN(const auto program,
               Program::Create(std::move(blueprint), Host(), pool));
  TENON_ASSIGN(const auto context, Context::Create(*program, pool, limits));
  std::vector<Buffer> buffers(graph.outputs().size());
  PreallocatedOutputs preallocated(*program);
  for (size_t i = 0; i < buffers.size(); ++i) {
    const Fact& fact = graph.fact(graph.outputs()[i]);
    const Dim size = fact.size();
    if (!size.is_number() || fact.type.element == ElementType::kString)
      continue;
    const size_t bytes = size.number() * SizeOf(fact.type.element);
    TENON_ASSIGN(buffers[i], allocator.Allocate(bytes));
    preallocated.Preallocate(i, {buffers[i].get(), bytes});
  }
  TENON_ASSIGN(std::vector<Value> results, context->Run({}, &preallocated));
  for (size_t i = 0; i < results.size(); ++i) {
    Tensor& result = results[i].tensor();
    if (result.owner() == nullptr) result.Bind(result.raw(), buffers[i]);
  }
  return results;
}

}  // namespace tenon::lower

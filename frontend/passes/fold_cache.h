// Remembers what folding made of a weight, so that the layers which share the
// weight also share its cast, transposed or scaled copy.

#ifndef TENON_FRONTEND_PASSES_FOLD_CACHE_H_
#define TENON_FRONTEND_PASSES_FOLD_CACHE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "frontend/ir/graph.h"
#include "runtime/tensor.h"
#include "runtime/value.h"

namespace tenon::passes {

// It keeps no weight alive. All inputs of the nodes are constant.
class FoldCache {
 public:
  std::optional<std::vector<Value>> Find(const ir::Graph& graph,
                                         const ir::Node& node) const;
  void Add(const ir::Graph& graph, const ir::Node& node,
           std::span<const Value> results);

 private:
  // A small tensor is held, and known by its elements. Any other is known by
  // its address, for as long as it lives.
  class WeakTensor {
   public:
    explicit WeakTensor(const Tensor& tensor);

    std::optional<Tensor> Lock() const;
    bool Is(const Tensor& tensor) const;

   private:
    Tensor tensor_;
    std::weak_ptr<std::byte> owner_;
  };

  struct Entry {
    bool IsFor(const ir::Graph& graph, const ir::Node& node) const;

    Op op;
    std::vector<bool> present;  // Of the inputs, and then of the outputs.
    std::vector<WeakTensor> inputs;
    std::vector<WeakTensor> results;
  };

  // By the address of the first weight among the inputs. A weight has only a
  // few entries.
  std::multimap<const std::byte*, Entry> entries_;
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_FOLD_CACHE_H_

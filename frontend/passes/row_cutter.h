// Computes only some rows of a value. The cut moves up through the nodes that
// treat each row apart, as long as nothing else needs their other rows. A row
// runs along the last axis.

#ifndef TENON_FRONTEND_PASSES_ROW_CUTTER_H_
#define TENON_FRONTEND_PASSES_ROW_CUTTER_H_

#include <map>
#include <vector>

#include "frontend/passes/pass.h"
#include "runtime/base/function_ref.h"

namespace tenon::passes {

bool HasRows(const Fact& fact);

class RowCutter {
 public:
  // Whether the cut may move from a node's outputs to one of its inputs. If it
  // passes a view, it must keep a single row.
  using Filter = FunctionRef<bool(const ir::Node&, ValueId input)>;

  // The caller replaces every use of `result`.
  RowCutter(const ir::Graph& graph, ValueId result, Filter passes);

  // Those that the cut passes, each before its inputs' producers.
  const std::vector<ir::NodeId>& nodes() const { return nodes_; }

  // Builds those again, on what `cut` makes of the values that have rows and
  // that they read whole today. Returns the rows of the result.
  ValueId Emit(ir::Builder& builder, FunctionRef<ValueId(ValueId)> cut) const;

 private:
  bool IsReadOnlyByRow(ValueId value, ir::NodeId user) const;
  bool IsNeededOnlyByRow(const ir::Node& node) const;

  const ir::Graph& graph_;
  ValueId result_;
  std::vector<ir::NodeId> nodes_;
  // For each of their inputs, whether it is cut too.
  std::map<ir::NodeId, std::vector<bool>> by_row_;
};

}  // namespace tenon::passes

#endif  // TENON_FRONTEND_PASSES_ROW_CUTTER_H_

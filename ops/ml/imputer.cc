#include <utility>

#include "ops/ml/imputer_op.h"
#include "ops/ml/samples.h"

namespace tenon::ops {

Status InferImputer(const Infer<ImputerOp>& node) {
  const Fact& x = node.in.x;
  node.out.y.shape = x.shape;
  const bool has_floats = IsFloat(x.type.element);
  const std::string_view name =
      has_floats ? "imputed_value_floats" : "imputed_value_int64s";
  const size_t size = has_floats ? node.op.imputed_value_floats.size()
                                 : node.op.imputed_value_int64s.size();
  if (size == 0) return Invalid("an input of ", x.type, " needs `", name, "`");
  for (const int64_t value : node.op.imputed_value_int64s) {
    if (x.type.element == ElementType::kInt32 &&
        !std::in_range<int32_t>(value)) {
      return Invalid("the imputed value ", value, " does not fit in int32");
    }
  }
  return CheckPerFeature(name, size, x);
}

}  // namespace tenon::ops

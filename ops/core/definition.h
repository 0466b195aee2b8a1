// All that an op class, its relation and its upgrades are written with.

#ifndef TENON_OPS_CORE_DEFINITION_H_
#define TENON_OPS_CORE_DEFINITION_H_

// IWYU pragma: begin_exports
#include "ops/core/axis.h"
#include "ops/core/fields.h"
#include "ops/core/op.h"
#include "ops/core/operands.h"
#include "ops/core/relations.h"
#include "ops/core/rewriter.h"
#include "ops/core/schema.h"
#include "ops/core/traits.h"
// IWYU pragma: end_exports

#endif  // TENON_OPS_CORE_DEFINITION_H_

// Prints an operator with its attributes, as an instance of its class.

#ifndef TENON_TOOLS_COMPILE_OP_PRINTER_H_
#define TENON_TOOLS_COMPILE_OP_PRINTER_H_

#include <set>
#include <string>

#include "ops/core/schema.h"
#include "tools/compile/spelling.h"
#include "tools/compile/weights.h"

namespace tenon::compile {

// As in ops::ConvOp{.strides = Ints({2, 2})}, with only what is not the
// default. Tensors and long lists go to `weights`, and are read through its
// namesake. `headers` gains those that the text needs.
std::string PrintOp(const OpDef& def, const void* op,
                    const Spellings& spellings, Weights& weights,
                    std::set<std::string>& headers);

}  // namespace tenon::compile

#endif  // TENON_TOOLS_COMPILE_OP_PRINTER_H_

// What ties a WebAssembly module's exports to its model.

#ifndef TENON_TOOLS_WASM_EXPORTS_H_
#define TENON_TOOLS_WASM_EXPORTS_H_

#include "runtime/compiled/compiled_program.h"

namespace tenon::wasm {

// tenon_model writes its definition.
const CompiledProgram& Program();

}  // namespace tenon::wasm

#endif  // TENON_TOOLS_WASM_EXPORTS_H_

// Libraries that are opened while the program runs, and never closed.

#ifndef TENON_RUNTIME_PLATFORM_DYNAMIC_LIBRARY_H_
#define TENON_RUNTIME_PLATFORM_DYNAMIC_LIBRARY_H_

#include "runtime/base/status.h"

namespace tenon {

// The errors are the system's words.
Result<void*> OpenLibrary(const char* file);
Result<void*> FindSymbol(void* library, const char* name);

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_DYNAMIC_LIBRARY_H_

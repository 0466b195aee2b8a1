#include "runtime/platform/dynamic_library.h"

#include <dlfcn.h>

namespace tenon {
namespace {

Result<void*> OrError(void* found) {
  if (found == nullptr) return Unsupported(dlerror());
  return found;
}

}  // namespace

Result<void*> OpenLibrary(const char* file) {
  return OrError(dlopen(file, RTLD_NOW | RTLD_LOCAL));
}

Result<void*> FindSymbol(void* library, const char* name) {
  return OrError(dlsym(library, name));
}

}  // namespace tenon

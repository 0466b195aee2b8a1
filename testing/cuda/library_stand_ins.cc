#include "testing/cuda/library_stand_ins.h"

#include <string>

// The names are the linker's.
// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" {
void* __real_dlopen(const char* file, int flags);
void* __real_dlsym(void* library, const char* name);
}

namespace {

std::vector<void*> libraries;

}  // namespace

extern "C" void* __wrap_dlopen(const char* file, int flags) {
  const std::string path = std::string(TENON_CUDA_PREFIX "/lib/") + file;
  return libraries.emplace_back(__real_dlopen(path.c_str(), flags));
}

extern "C" void* __wrap_dlsym(void* library, const char* name) {
  void* const real = __real_dlsym(library, name);
  if (real == nullptr) return nullptr;
  return tenon::cuda::CudnnStandIn(name,
                                   tenon::cuda::CublasStandIn(name, real));
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)

void* tenon::cuda::RealFunction(const char* name) {
  for (void* const library : libraries) {
    if (void* const function = __real_dlsym(library, name)) return function;
  }
  return nullptr;
}

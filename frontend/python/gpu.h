// The part of tenon._core for tensors in the GPU's memory.

#ifndef TENON_FRONTEND_PYTHON_GPU_H_
#define TENON_FRONTEND_PYTHON_GPU_H_

#include <nanobind/nanobind.h>

namespace tenon {

// After Value has been defined.
void DefineGpu(nanobind::module_& module);

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_GPU_H_

// DLPack's element types, and the exchange of host tensors in those that NumPy
// lacks.

#ifndef TENON_FRONTEND_PYTHON_DLPACK_H_
#define TENON_FRONTEND_PYTHON_DLPACK_H_

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "runtime/element_type.h"

namespace tenon {

// It has no lanes if DLPack has no such type.
nanobind::dlpack::dtype DlpackType(ElementType type);

// Raises ValueError if ONNX has no such type.
ElementType FromDlpackType(nanobind::dlpack::dtype type);

void DefineDlpack(nanobind::module_& module);

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_DLPACK_H_

// The part of tenon._core that loads a decoder for tenon.Decoder.

#ifndef TENON_FRONTEND_PYTHON_DECODER_H_
#define TENON_FRONTEND_PYTHON_DECODER_H_

#include <nanobind/nanobind.h>

namespace tenon {

// After Session has been defined.
void DefineDecoder(nanobind::module_& module);

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_DECODER_H_

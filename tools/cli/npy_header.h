// The header of a NumPy .npy file: a magic number, a version, and a Python
// dictionary that describes the array.

#ifndef TENON_TOOLS_CLI_NPY_HEADER_H_
#define TENON_TOOLS_CLI_NPY_HEADER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/base/shape.h"
#include "runtime/base/status.h"

namespace tenon::cli {

struct NpyHeader {
  char kind = 'f';  // NumPy's letter: b, i, u, f, c, S, U or V.
  size_t item_bytes = 0;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

// Parses the header and takes it off the front of `file`.
Result<NpyHeader> TakeNpyHeader(std::string_view& file);

std::string FormatNpyHeader(const NpyHeader& header);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_NPY_HEADER_H_

// What the headers of the toolchain's C++ library call, and the library of
// GCC 12 lacks.

#include <cstddef>
#include <string>

template void std::string::_M_replace_cold(char*, size_t, const char*, size_t,
                                           size_t);

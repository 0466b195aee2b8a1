// Comes before a model's sources where the user's own compiler builds them. It
// refuses the settings under which the C++ library's types would differ from
// those in the prebuilt kernels.

#ifndef TENON_TOOLS_PACKAGE_ABI_CHECK_H_
#define TENON_TOOLS_PACKAGE_ABI_CHECK_H_

#include <version>

#if !defined(__GLIBCXX__) || _GLIBCXX_RELEASE < 12
#error "Tenon's kernels need libstdc++, from GCC 12 or later"
#elif !_GLIBCXX_USE_CXX11_ABI
#error "Tenon's kernels do not work with _GLIBCXX_USE_CXX11_ABI=0"
#elif defined(_GLIBCXX_DEBUG)
#error "Tenon's kernels do not work with _GLIBCXX_DEBUG"
#endif

#endif  // TENON_TOOLS_PACKAGE_ABI_CHECK_H_

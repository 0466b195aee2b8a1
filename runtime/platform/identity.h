// What tells this build of the code, and this start of the machine, from
// others.

#ifndef TENON_RUNTIME_PLATFORM_IDENTITY_H_
#define TENON_RUNTIME_PLATFORM_IDENTITY_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tenon {

// Of the program or shared library that this code is linked into: its build ID,
// or if it has none, all its code and constants. They are read from memory,
// since an upgrade may have replaced the file.
std::vector<std::span<const std::byte>> BuildIdentity();

// Empty if the system does not say.
std::string BootId();

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_IDENTITY_H_

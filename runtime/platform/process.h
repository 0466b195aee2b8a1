// What the system tells a process about itself.

#ifndef TENON_RUNTIME_PLATFORM_PROCESS_H_
#define TENON_RUNTIME_PLATFORM_PROCESS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenon {

// Empty if it is not set.
std::string_view EnvironmentVariable(const char* name);

// The folder of the running program, with its last slash.
std::optional<std::string> ProgramFolder();

std::optional<uint64_t> RandomSeed();

}  // namespace tenon

#endif  // TENON_RUNTIME_PLATFORM_PROCESS_H_

// Work for the process that plays the GPU, as bytes. That process is a fork of
// this one, so code has the same addresses in both.

#ifndef TENON_OPS_CUDA_EMULATOR_COMMAND_H_
#define TENON_OPS_CUDA_EMULATOR_COMMAND_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon::emulator {

// Each command is a CommandHeader and then its bytes.
using Commands = std::string;

struct CommandHeader {
  void (*run)(std::string_view bytes);
  size_t size;
};

// `closure` takes nothing, or else `data`.
template <typename Closure>
Commands CommandFor(const Closure& closure, std::string_view data = {}) {
  static_assert(std::is_trivially_copy_constructible_v<Closure> &&
                std::is_trivially_destructible_v<Closure>);
  const auto run = [](std::string_view bytes) {
    alignas(Closure) std::byte storage[sizeof(Closure)];
    bytes.copy(reinterpret_cast<char*>(storage), sizeof storage);
    const auto& copy = *reinterpret_cast<const Closure*>(storage);
    if constexpr (std::is_invocable_v<Closure>) {
      copy();
    } else {
      copy(bytes.substr(sizeof storage));
    }
  };
  const CommandHeader header = {run, sizeof closure + data.size()};
  Commands command(reinterpret_cast<const char*>(&header), sizeof header);
  return command.append(reinterpret_cast<const char*>(&closure), sizeof closure)
      .append(data);
}

}  // namespace tenon::emulator

#endif  // TENON_OPS_CUDA_EMULATOR_COMMAND_H_

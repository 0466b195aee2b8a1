// Algorithms that a minimal program holds only if its model reaches them.
//
// Each is a faster or more precise way to do what its primitive can also do
// without it. Under --config=minimal the primitive refers to it weakly, through
// a *link* that the program's generated source defines. The model compiler runs
// a model once if at most its batch is open, and prints the links of what that
// run reached.
// Every other program has all links.

#ifndef TENON_OPS_CPU_OPTIONAL_ALGORITHMS_H_
#define TENON_OPS_CPU_OPTIONAL_ALGORITHMS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#define TENON_EACH_ALGORITHM(DO) \
  DO(DeepProduct)                \
  DO(Depthwise)                  \
  DO(FewColumns)                 \
  DO(JoinedRows)                 \
  DO(OneVectorProduct)           \
  DO(SmallGroups)                \
  DO(WideStrips)

// Any number of sources may define a link, and its primitive need not be there.
#define TENON_LINK_ALGORITHM(Name)                    \
  extern "C" [[gnu::weak, gnu::visibility("hidden")]] \
  const char tenon_algorithm_##Name;                  \
  extern "C" [[gnu::weak, gnu::visibility("hidden")]] \
  const void* const tenon_link_##Name = &tenon_algorithm_##Name;

// Defines ReachNAME(), which gives `pointer`, or null if the program lacks the
// algorithm. The compiler's CPU may be unlike the program's, so call it
// wherever any CPU would take the algorithm, and only then ask about this one.
#ifdef TENON_MINIMAL
#define TENON_OPTIONAL_ALGORITHM(Name, pointer)                          \
  extern "C" constinit const auto tenon_algorithm_##Name = pointer;      \
  extern "C" [[gnu::weak, gnu::visibility("hidden")]]                    \
  decltype(&tenon_algorithm_##Name) const tenon_link_##Name;             \
  inline auto Reach##Name() {                                            \
    return &tenon_link_##Name != nullptr ? *tenon_link_##Name : nullptr; \
  }
#else
#define TENON_OPTIONAL_ALGORITHM(Name, pointer)                  \
  inline auto Reach##Name() {                                    \
    ::tenon::cpu::NoteReached(::tenon::cpu::Algorithm::k##Name); \
    return pointer;                                              \
  }
#endif

namespace tenon::cpu {

// The floats in the widest vector of any CPU.
inline constexpr int64_t kMostLanes = 16;

#define TENON_ENUMERATOR(Name) k##Name,
enum class Algorithm : uint8_t { TENON_EACH_ALGORITHM(TENON_ENUMERATOR) };
#undef TENON_ENUMERATOR

void NoteReached(Algorithm algorithm);

// The names of those that any thread has reached since the last call.
std::vector<std::string_view> TakeReachedAlgorithms();

// All but those that a convolution's filters and attributes decide alone.
std::vector<std::string_view> AlgorithmsThatShapesChoose();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_OPTIONAL_ALGORITHMS_H_

// Keeps the C++ library's unwinder and demangler, some 110 KB, out of a program
// that catches nothing. What the library would throw ends the program here too.
// The definitions are weak, so they yield if other code links the library's
// own.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

[[noreturn]] void Stop(const char* why) {
  std::fprintf(stderr, "error: %s\n", why);
  std::_Exit(1);
}

[[noreturn]] void Thrown() { Stop("an exception was thrown"); }

void* Checked(void* memory) {
  if (memory == nullptr) Stop("out of memory");
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

[[gnu::weak]] void* operator new(size_t bytes) {
  return Checked(std::malloc(std::max<size_t>(bytes, 1)));
}

[[gnu::weak]] void* operator new(size_t bytes, std::align_val_t alignment) {
  return Checked(aligned_alloc(static_cast<size_t>(alignment), bytes));
}

namespace std {

[[gnu::weak]] void __throw_bad_alloc() { Stop("out of memory"); }
[[gnu::weak]] void __throw_bad_array_new_length() { Stop("out of memory"); }
[[gnu::weak]] void __throw_length_error(const char* what) { Stop(what); }
[[gnu::weak]] void __throw_logic_error(const char* what) { Stop(what); }
[[gnu::weak]] void __throw_out_of_range(const char* what) { Stop(what); }
[[gnu::weak]] void __throw_out_of_range_fmt(const char* what, ...) {
  Stop(what);
}
[[gnu::weak]] void __throw_system_error(int) { Stop("a lock failed"); }

}  // namespace std

extern "C" {

[[gnu::weak]] void* __cxa_allocate_exception(size_t) noexcept { Thrown(); }
[[gnu::weak]] void* __cxa_begin_catch(void*) noexcept { Thrown(); }
[[gnu::weak]] void __cxa_call_terminate(void*) noexcept { Thrown(); }
[[gnu::weak]] void __cxa_end_catch() { Thrown(); }
[[gnu::weak]] void __cxa_free_exception(void*) noexcept { Thrown(); }
[[gnu::weak]] void __cxa_rethrow() { Thrown(); }
[[gnu::weak]] void __cxa_throw(void*, void*, void*) { Thrown(); }
[[gnu::weak]] void __gxx_personality_v0() { Thrown(); }
[[gnu::weak]] void _Unwind_Resume(void*) { Thrown(); }

}  // extern "C"

// NOLINTEND(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

// The platform of a WebAssembly module: one thread, no processes, one memory
// that only grows, and the few functions that tools/wasm/loader.mjs gives it.

#include <cstdlib>
#include <new>
#include <utility>

#include "runtime/base/shape.h"
#include "runtime/platform/cpu_count.h"
#include "runtime/platform/cpu_features.h"
#include "runtime/platform/fork.h"
#include "runtime/platform/fork_guard.h"
#include "runtime/platform/input_file.h"
#include "runtime/platform/pages.h"
#include "runtime/platform/process.h"

#define TENON_IMPORT(name) \
  [[clang::import_module("host"), clang::import_name(name)]]

namespace tenon {
namespace host {

TENON_IMPORT("weightsSize") int64_t WeightsSize();
TENON_IMPORT("readWeights")
void ReadWeights(std::byte* target, size_t offset, size_t bytes);
TENON_IMPORT("randomSeed") uint64_t RandomSeed();
// Throws in JavaScript, which then uses the instance no more.
TENON_IMPORT("stop") [[noreturn]] void Stop(const char* why, size_t size);

}  // namespace host

namespace {

constexpr size_t kPageBytes = size_t{64} << 10;

[[noreturn]] void Stop(std::string_view why) {
  host::Stop(why.data(), why.size());
}

void* Checked(void* memory) {
  if (memory == nullptr) Stop("out of memory");
  return memory;
}

}  // namespace

int AvailableCpus() { return 1; }
CpuFeatures DetectCpuFeatures() { return {}; }
size_t L2CacheBytes() { return 0; }

std::mutex& ForkSafeMutex() {
  static constinit std::mutex mutex;
  return mutex;
}
int ForkGeneration() { return 0; }
ForkGuard::ForkGuard() = default;
ForkGuard::~ForkGuard() = default;

void PreferHugePages(std::span<std::byte> /*memory*/) {}
void DiscardPages(std::span<std::byte> /*memory*/) {}
void TrimHeap() {}

std::string_view EnvironmentVariable(const char* /*name*/) { return ""; }
std::optional<std::string> ProgramFolder() { return ""; }
std::optional<uint64_t> RandomSeed() { return host::RandomSeed(); }

// The only file is the weights that load() was given.
Result<InputFile> InputFile::Open(const std::string& path) {
  InputFile file(path);
  file.version_.size = host::WeightsSize();
  if (!std::in_range<size_t>(file.version_.size))
    return IoError(path, " is too large for a 32-bit program");
  return file;
}

InputFile::~InputFile() = default;

Status InputFile::ReadInto(std::span<std::byte> target, size_t offset) const {
  host::ReadWeights(target.data(), offset, target.size());
  return Ok();
}

}  // namespace tenon

// What the C and C++ libraries leave to Emscripten's JavaScript, or would
// report through stdio.
// NOLINTBEGIN(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

void* operator new(size_t bytes) { return tenon::Checked(std::malloc(bytes)); }

void* operator new(size_t bytes, std::align_val_t alignment) {
  return tenon::Checked(aligned_alloc(static_cast<size_t>(alignment), bytes));
}

// Its usual cause is a container that would pass its largest size.
void std::__libcpp_verbose_abort(const char* why, ...) { tenon::Stop(why); }

extern "C" {

void abort() { tenon::Stop("abort() was called"); }

void __assert_fail(const char* what, const char* /*file*/, int /*line*/,
                   const char* /*function*/) {
  tenon::Stop(what);
}

// Locales ask for it.
char* getenv(const char* /*name*/) { return nullptr; }

void __cxa_pure_virtual() { abort(); }

// No destructor of a static object ever runs.
int __cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                 void* /*module*/) {
  return 0;
}

bool emscripten_resize_heap(size_t bytes) {
  const size_t pages = tenon::CeilDiv(bytes, tenon::kPageBytes);
  // The size in bytes of a memory of all 65,536 pages would wrap to zero.
  if (pages > SIZE_MAX / tenon::kPageBytes) return false;
  return __builtin_wasm_memory_grow(0, pages - __builtin_wasm_memory_size(0)) !=
         SIZE_MAX;
}

}  // extern "C"

// NOLINTEND(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

#include "runtime/platform/identity.h"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "runtime/base/shape.h"
#include "runtime/platform/cache_file.h"

namespace tenon {
namespace {

using Bytes = std::span<const std::byte>;
using Segment = ElfW(Phdr);

// The loaded program or library that holds this function.
dl_phdr_info OwnModule() {
  const auto visit = [](dl_phdr_info* module, size_t /*size*/, void* found) {
    const auto own = reinterpret_cast<uintptr_t>(&OwnModule);
    const auto holds_own = [&](const Segment& segment) {
      return segment.p_type == PT_LOAD &&
             own - (module->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
    };
    if (std::ranges::none_of(std::span(module->dlpi_phdr, module->dlpi_phnum),
                             holds_own))
      return 0;
    *static_cast<dl_phdr_info*>(found) = *module;
    return 1;
  };
  dl_phdr_info found = {};
  dl_iterate_phdr(visit, &found);
  return found;
}

// Empty if none of the notes is one.
Bytes BuildIdIn(Bytes notes, size_t alignment) {
  for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const size_t begin = RoundUp(sizeof note + note.n_namesz, alignment);
    const size_t end = RoundUp(begin + note.n_descsz, alignment);
    if (end > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
        std::memcmp(&notes[sizeof note], "GNU", sizeof "GNU") == 0)
      return notes.subspan(begin, note.n_descsz);
    notes = notes.subspan(end);
  }
  return {};
}

}  // namespace

std::vector<Bytes> BuildIdentity() {
  const dl_phdr_info module = OwnModule();
  std::vector<Bytes> read_only;
  for (const Segment& segment :
       std::span(module.dlpi_phdr, module.dlpi_phnum)) {
    const Bytes bytes(
        reinterpret_cast<const std::byte*>(module.dlpi_addr + segment.p_vaddr),
        segment.p_filesz);
    if (segment.p_type == PT_NOTE) {
      const Bytes id = BuildIdIn(bytes, std::max<size_t>(segment.p_align, 4));
      if (!id.empty()) return {id};
    } else if (segment.p_type == PT_LOAD &&
               (segment.p_flags & (PF_R | PF_W)) == PF_R) {
      read_only.push_back(bytes);
    }
  }
  return read_only;
}

std::string BootId() {
  constexpr size_t kUuidLength = 36;
  std::string id(kUuidLength, ' ');
  const Result<CacheFile> file = CacheFile::Open(
      "/proc/sys/kernel/random/boot_id", CacheFile::Mode::kRead);
  if (!file.ok() ||
      !file->ReadInto(std::as_writable_bytes(std::span(id)), 0).ok())
    id.clear();
  return id;
}

}  // namespace tenon

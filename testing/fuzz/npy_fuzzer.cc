// Takes any bytes for a .npy file, and prints what they hold.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tools/cli/elements.h"
#include "tools/cli/npy.h"
#include "tools/cli/summary.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cli = tenon::cli;
  const auto wanted =
      static_cast<tenon::ElementType>(size % (tenon::kLastElementType + 1));
  const tenon::Result<tenon::Tensor> tensor =
      cli::ParseNpy({reinterpret_cast<const char*>(data), size}, wanted);
  if (!tensor.ok()) return 0;
  const cli::Summary summary = cli::Summarize(*tensor, 3);
  for (int64_t offset = 0; offset < summary.leading; ++offset)
    cli::TextAt(*tensor, offset);
  return 0;
}

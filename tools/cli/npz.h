// Reads NumPy's .npz files, which are ZIP archives of .npy files.

#ifndef TENON_TOOLS_CLI_NPZ_H_
#define TENON_TOOLS_CLI_NPZ_H_

#include <string>
#include <vector>

#include "runtime/base/status.h"

namespace tenon::cli {

struct NpzEntry {
  std::string name;  // Without ".npy".
  std::string npy;   // For ParseNpy.
};

// It takes what `savez` and `savez_compressed` write, up to 2 GiB.
Result<std::vector<NpzEntry>> ReadNpz(const std::string& path);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_NPZ_H_

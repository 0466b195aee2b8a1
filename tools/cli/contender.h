// The two sides of `tenon compare`.

#ifndef TENON_TOOLS_CLI_CONTENDER_H_
#define TENON_TOOLS_CLI_CONTENDER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/base/status.h"
#include "tenon/tenon.h"
#include "tools/cli/bench.h"

namespace tenon::cli {

using ValuesByName = std::map<std::string, Value>;

struct Usage {
  double load_ms = 0;
  double median_ms = 0;
  int64_t memory_bytes =
      0;  // The peak, less what the process had before the load.
};

class Contender {
 public:
  virtual ~Contender() = default;

  // The model's outputs and the `inner` values. It may leave out those that
  // are not tensors.
  virtual Result<ValuesByName> Run(
      const std::vector<NamedValue>& inputs,
      const std::vector<std::string>& inner) const = 0;

  // In a process of its own.
  virtual Result<Usage> Measure(
      const std::vector<NamedValue>& inputs) const = 0;
};

// It measures before it returns, since no child can use a GPU that its parent
// has opened.
std::unique_ptr<Contender> TenonContender(const BenchArguments& arguments);

// Through `python`, which has Tenon's package and ONNX Runtime's.
std::unique_ptr<Contender> OnnxRuntimeContender(const BenchArguments& arguments,
                                                const std::string& python);

}  // namespace tenon::cli

#endif  // TENON_TOOLS_CLI_CONTENDER_H_

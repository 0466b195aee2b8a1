// Tenon's C++ API: load an ONNX model and run it.
//
//   auto session = tenon::Session::Load("model.onnx");
//   if (!session.ok()) return Report(session.status().message());
//   auto outputs = session->Run({{"image", image}});

#ifndef TENON_FRONTEND_API_TENON_TENON_H_
#define TENON_FRONTEND_API_TENON_TENON_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <functional>
#include "runtime/base/limits.h"
#include "runtime/base/shape.h"    // IWYU pragma: export
#include "runtime/base/status.h"   // IWYU pragma: export
#include "runtime/element_type.h"  // IWYU pragma: export
#include "runtime/tensor.h"        // IWYU pragma: export
#include "runtime/value.h"         // IWYU pragma: export
#include "runtime/value_type.h"    // IWYU pragma: export
#include "tenon/info.h"            // IWYU pragma: export

namespace tenon {

class Engine;
class StepObserver;

struct SessionOptions {
  // Threads for one run, the caller's included. 0 takes one for each physical
  // core that the process may use.
  int threads = 0;
  // Off, the graph runs as written, with no folding or fusion.
  bool optimize = true;
  // Or "cuda", in a build with --config=cuda.
  std::string device = "cpu";
  // Fixes named dimensions, such as {"batch", 1}.
  std::map<std::string, int64_t> dims;
  // Values inside the graph to return after its own outputs.
  std::vector<std::string> extra_outputs;
  // Lets a node that has no kernel for the GPU run on the CPU, with a warning.
  bool cpu_fallback = false;
  // Lets the GPU round the factors of large float32 products to 10 bits.
  bool tf32 = false;
  Limits limits;
  // Where external data lies, if not beside the model's file.
  std::string data_folder;
  // Reads an opset that Tenon does not know as the newest that it does. The
  // results are wrong if an operator has changed its meaning since.
  bool allow_newer_opsets = false;
  // Off, each run gives its host memory back, and the next takes it anew. On,
  // that happens only once the requests have shrunk.
  bool keep_memory = true;
  // A folder in which a load for the CPU leaves the model optimised and packed.
  // Later loads map that, and so are quick and share one copy of the weights.
  // If empty, the variable TENON_WEIGHT_CACHE may name one.
  std::string weight_cache;
};

// What the spans and pointers refer to outlives the run.
struct RunOptions {
  // The outputs wanted, in the order that they are returned in. If none is
  // named, all are. Only what they need is computed. The indices below count
  // these.
  std::vector<std::string> outputs;
  // If not empty, output `i` is written to `buffers[i]` and borrows it, unless
  // that is null. A buffer may be larger than its output, and may be an input.
  // It cannot hold strings or containers. If one is refused, none is written,
  // but for a KV cache that is continued in place while the size of another
  // output is still open. After any other failure they hold anything.
  std::span<const std::span<std::byte>> buffers;
  // Sees the type and shape of each output that has a buffer. An error refuses
  // the buffer.
  std::function<Status(size_t i, const Tensor& output)> check_buffer;
  // One for each output, or one for all. If empty, all go to the host. With
  // kWhereComputed, a buffer is in the memory of Session::device().
  std::vector<OutputPlace> places;
  // Once another thread sets it, the run fails at its next step or trip of a
  // loop.
  const std::atomic<bool>* cancel = nullptr;
  // Called at the same points, on the caller's thread. An error ends the run.
  std::function<Status()> poll;
  // Sees each step, as a profiler does. The class may change with any release.
  StepObserver* observer = nullptr;
};

struct ModelMetadata {
  std::string producer_name;
  std::string domain;
  std::string description;
  std::string graph_name;
  std::string graph_description;
  int64_t version = 0;
  std::map<std::string, std::string> properties;
};

// A loaded model. Any number of threads may run it at once. It holds no
// reference to the file or the bytes that it came from.
class Session {
 public:
  static Result<Session> Load(const std::string& path,
                              const SessionOptions& options = {});
  // Without a data folder or a weight cache, it reads no file.
  static Result<Session> LoadBytes(std::span<const std::byte> model,
                                   const SessionOptions& options = {});

  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  // What a run must be given. One of optional type may be left out.
  const std::vector<ValueInfo>& inputs() const;
  // Inputs that have a default in the model, which a run may override.
  const std::vector<ValueInfo>& overridable_initializers() const;
  const std::vector<ValueInfo>& outputs() const;
  const ModelMetadata& metadata() const;
  // What the load found odd but could go on with.
  const std::vector<std::string>& warnings() const;
  int threads() const;
  // An input may be in its memory, or else the host's.
  const Device& device() const;

  // The outputs, in the order of outputs(). They are the caller's to keep and
  // change, and share no memory with the inputs or the session.
  Result<std::vector<Value>> Run(const std::vector<NamedValue>& inputs,
                                 const RunOptions& options = {}) const;

  // Short for the RunOptions of the same names.
  Result<std::vector<Value>> Run(
      const std::vector<NamedValue>& inputs,
      std::span<const std::span<std::byte>> buffers) const;
  Result<std::vector<Value>> Run(const std::vector<NamedValue>& inputs,
                                 std::span<const std::span<std::byte>> buffers,
                                 const std::atomic<bool>& cancel) const;

  // Short for the place kWhereComputed: what the GPU computes stays there.
  Result<std::vector<Value>> RunOnDevice(
      const std::vector<NamedValue>& inputs,
      std::span<const std::span<std::byte>> buffers = {}) const;

 private:
  friend struct SessionLoader;

  explicit Session(std::unique_ptr<Engine> engine);

  std::unique_ptr<Engine> engine_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_TENON_TENON_H_

#include "ops/cuda/stream.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "ops/cuda/check.h"
#include "ops/cuda/memory.h"
#include "ops/cuda/recording.h"

namespace tenon::cuda {
namespace {

constexpr size_t kStagingBytes = size_t{8} << 20;
// While the GPU fetches one piece of an upload, the host stages the next.
constexpr size_t kUploadPiece = size_t{1} << 20;

Status ToStatus(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kIndex:
      return Invalid(fault.op, ": index ", fault.value,
                     " is out of range for an axis of ", fault.limit);
    case Fault::Kind::kCount:
      return Invalid(fault.op, ": a count of ", fault.value,
                     " is not from 0 to ", fault.limit);
    case Fault::Kind::kValue:
      return Invalid(fault.op, ": ", fault.what);
    case Fault::Kind::kDivision:
      return Invalid(fault.op, ": integer division by zero");
    default:
      return Ok();
  }
}

class Queue final : public GpuStream {
 public:
  explicit Queue(bool tf32) : GpuStream(tf32) {}
  ~Queue() override;

  Status Open();

  Status Copy(void* target, const Device& target_device, const void* source,
              const Device& source_device, size_t bytes) override;
  Status Synchronize() override;
  Status Begin() override;
  void End() override;
  Status Repeat(const CaptureKey& key,
                FunctionRef<Status(bool queue)> run) override;

 private:
  // Pinned memory that no queued copy uses.
  Result<std::byte*> Stage(size_t bytes);
  Status Upload(std::byte* target, const std::byte* source, size_t bytes);
  Status Download(std::byte* target, const std::byte* source, size_t bytes);

  cudaEvent_t inputs_ready_ = nullptr;
  Buffer staging_;
  size_t staged_ = 0;
  std::map<const void*, Recording> recordings_;
};

Status Queue::Open() {
  TENON_TRY(CheckCurrentGpu());
  TENON_TRY(Check(cudaDeviceGetAttribute(&multiprocessors_,
                                         cudaDevAttrMultiProcessorCount, 0),
                  "count the GPU's multiprocessors"));
  // While a blocking stream is captured, no thread may use the default one.
  TENON_TRY(Check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking),
                  "create a stream"));
  TENON_TRY(
      Check(cudaEventCreateWithFlags(&inputs_ready_, cudaEventDisableTiming),
            "create an event"));
  TENON_ASSIGN(fault_, AllocatePinned(sizeof(Fault)));
  new (fault_.get()) Fault();
  return Ok();
}

Queue::~Queue() {
  if (handle_ == nullptr) return;
  Discard(cudaStreamSynchronize(handle_));
  recordings_.clear();
  libraries_.reset();
  if (inputs_ready_ != nullptr) Discard(cudaEventDestroy(inputs_ready_));
  Discard(cudaStreamDestroy(handle_));
  TrimPool();
}

Status Queue::Begin() {
  TENON_TRY(CheckCurrentGpu());
  SetRunningStream(handle_);
  // Work on the default stream may still be making the inputs.
  TENON_TRY(Check(cudaEventRecord(inputs_ready_, cudaStreamLegacy),
                  "record an event"));
  return Check(cudaStreamWaitEvent(handle_, inputs_ready_, 0),
               "wait for an event");
}

void Queue::End() { SetRunningStream(nullptr); }

Status Queue::Synchronize() {
  TENON_TRY(Check(cudaStreamSynchronize(handle_), "finish the GPU's work"));
  staged_ = 0;
  return ToStatus(std::exchange(*fault(), {}));
}

Status Queue::Repeat(const CaptureKey& key,
                     FunctionRef<Status(bool queue)> run) {
  return recordings_[key.steps].Repeat(handle_, key, run);
}

Result<std::byte*> Queue::Stage(size_t bytes) {
  if (staging_ == nullptr) {
    TENON_ASSIGN(staging_, AllocatePinned(kStagingBytes));
  }
  if (staged_ + bytes > kStagingBytes) TENON_TRY(Synchronize());
  return staging_.get() + std::exchange(staged_, staged_ + bytes);
}

Status Queue::Upload(std::byte* target, const std::byte* source, size_t bytes) {
  for (size_t done = 0; done < bytes; done += kUploadPiece) {
    const size_t size = std::min(kUploadPiece, bytes - done);
    TENON_ASSIGN(std::byte* const staged, Stage(size));
    std::memcpy(staged, source + done, size);
    TENON_TRY(Check(cudaMemcpyAsync(target + done, staged, size,
                                    cudaMemcpyHostToDevice, handle_),
                    "copy to the GPU"));
  }
  return Ok();
}

Status Queue::Download(std::byte* target, const std::byte* source,
                       size_t bytes) {
  for (size_t done = 0; done < bytes; done += kStagingBytes) {
    const size_t size = std::min(kStagingBytes, bytes - done);
    TENON_ASSIGN(std::byte* const staged, Stage(size));
    TENON_TRY(Check(cudaMemcpyAsync(staged, source + done, size,
                                    cudaMemcpyDeviceToHost, handle_),
                    "copy from the GPU"));
    TENON_TRY(Synchronize());
    std::memcpy(target + done, staged, size);
  }
  return Ok();
}

Status Queue::Copy(void* target, const Device& target_device,
                   const void* source, const Device& source_device,
                   size_t bytes) {
  auto* const to = static_cast<std::byte*>(target);
  const auto* const from = static_cast<const std::byte*>(source);
  const bool to_host = &target_device == &Host(),
             from_host = &source_device == &Host();
  if (bytes == 0 || (to == from && to_host == from_host)) return Ok();
  if (to_host && from_host) {
    std::memcpy(to, from, bytes);
    return Ok();
  }
  if (from_host) return Upload(to, from, bytes);
  if (to_host) return Download(to, from, bytes);
  return Check(
      cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, handle_),
      "copy on the GPU");
}

}  // namespace

Result<std::unique_ptr<Stream>> GpuStream::Create(bool tf32) {
  auto stream = std::make_unique<Queue>(tf32);
  TENON_TRY(stream->Open());
  return std::unique_ptr<Stream>(std::move(stream));
}

}  // namespace tenon::cuda

#include "runtime/executor/device_runner.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/executor/capture_ranges.h"
#include "runtime/executor/frame.h"
#include "runtime/executor/recent_work.h"
#include "runtime/platform/process.h"

namespace tenon {
namespace {

uintptr_t Address(const void* data) {
  return reinterpret_cast<uintptr_t>(data);
}

bool UsesArena() { return EnvironmentVariable("TENON_NO_ARENA") != "1"; }

void AppendBytes(const Tensor& tensor, RecentWork::Key& key) {
  if (tensor.bytes() == 0) return;
  const size_t start = key.size();
  key.resize(start + (tensor.bytes() + sizeof key[0] - 1) / sizeof key[0]);
  std::memcpy(&key[start], tensor.raw(), tensor.bytes());
}

}  // namespace

class FrameOnDevice final : public DeviceRunner {
 public:
  explicit FrameOnDevice(Frame& frame);

  Status PlaceInput(SlotId slot) override;
  void BeforePlanning(size_t step) override;
  Result<size_t> RunFrom(size_t step) override;

 private:
  struct Repeated : CaptureRange {
    RecentWork recent;
    uint64_t keyed = 0;  // The value of replans_ that `recent` knows.
  };

  Status PlaceCache(SlotId slot);
  Status RunWithoutArena(size_t step);
  Status RunCaptureRange(Repeated& range);
  Result<RecentWork::Entry*> FindWork(Repeated& range);
  RecentWork::Key KeyOfPlans(const CaptureRange& range) const;
  void KeepPlans(const CaptureRange& range, RecentWork::Entry& work);
  Status RunSteps(const CaptureRange& range, bool queue);

  Frame& frame_;
  const Blueprint& blueprint_;
  const Schedule& schedule_;
  const Device& device_;
  const bool uses_arena_ = UsesArena();
  const std::vector<bool> cache_operands_;

  std::map<size_t, Repeated> ranges_;  // By their first steps.
  uint64_t replans_ = 0;
  // A plan may own memory on the device. So whoever records a step shares its
  // box, and the plan moves in there when the step gets another.
  std::vector<std::shared_ptr<std::unique_ptr<KernelPlan>>> plan_boxes_;
  // Without the arena: each allocation, by the last step that uses it.
  std::multimap<size_t, Buffer> allocations_;
};

FrameOnDevice::FrameOnDevice(Frame& frame)
    : frame_(frame),
      blueprint_(frame.blueprint_),
      schedule_(frame.schedule_),
      device_(frame.program_.device()),
      cache_operands_(FindCacheOperands(blueprint_, schedule_)),
      plan_boxes_(blueprint_.steps.size()) {
  for (size_t slot = 0; slot < blueprint_.slots.size(); ++slot) {
    std::unique_ptr<Recycler>& recycler = frame.slots_[slot].recycler;
    if (cache_operands_[slot]) recycler = std::make_unique<Recycler>();
    // It may give a larger block than was asked for.
    if (!uses_arena_) recycler = nullptr;
  }
  for (const CaptureRange& range : FindCaptureRanges(blueprint_, schedule_))
    ranges_.emplace(range.begin, Repeated{range});
}

Status FrameOnDevice::PlaceInput(SlotId slot) {
  const bool on_device = blueprint_.slots[slot].on_device;
  Value& value = frame_.slots_[slot].value;
  if (cache_operands_[slot] && value.is_tensor()) return PlaceCache(slot);
  if (!on_device && !schedule_.slots[slot].read_in_place) return Ok();
  const Device& place = frame_.program_.place(on_device);
  return frame_.resources_.CopyUnless(
      [&](const Tensor& tensor) { return &tensor.device() == &place; }, value,
      place);
}

// Devices of one backend share their memory, and differ only in their options.
Status FrameOnDevice::PlaceCache(SlotId slot) {
  Tensor& given = frame_.slots_[slot].value.tensor();
  const bool may_stay = given.device().backend() == device_.backend() &&
                        Address(given.raw()) % kAlignment == 0;
  if (may_stay && &given.device() == &device_) return Ok();
  Tensor placed = Tensor::Borrow(given.type(), given.shape(), nullptr, device_);
  if (may_stay) {
    placed.Bind(given.raw(), given.owner());
  } else {
    Recycler* const recycler = frame_.slots_[slot].recycler.get();
    TENON_ASSIGN(const Buffer buffer,
                 recycler != nullptr
                     ? recycler->Allocate(given.bytes(), device_)
                     : device_.Allocate(given.bytes()));
    placed.Bind(buffer.get(), buffer);
    TENON_TRY(frame_.resources_.stream->Copy(buffer.get(), device_, given.raw(),
                                             given.device(), given.bytes()));
  }
  given = std::move(placed);
  return Ok();
}

void FrameOnDevice::BeforePlanning(size_t step) {
  ++replans_;
  if (const auto box = std::exchange(plan_boxes_[step], nullptr))
    *box = std::move(frame_.steps_[step].plan);
}

Result<size_t> FrameOnDevice::RunFrom(size_t step) {
  const StepObserver* const observer = frame_.resources_.observer;
  const auto range = ranges_.find(step);
  if (!uses_arena_) {
    TENON_TRY(RunWithoutArena(step));
  } else if (range == ranges_.end() ||
             (observer != nullptr && observer->TimesSteps())) {
    TENON_TRY(frame_.RunAlone(step));
  } else {
    TENON_TRY(RunCaptureRange(range->second));
    return range->second.end;
  }
  return step + 1;
}

// The frame finds each allocation as an offset from the arena, which lies idle.
Status FrameOnDevice::RunWithoutArena(size_t step) {
  const auto allocate = [&](size_t bytes, size_t last_use) -> Result<size_t> {
    TENON_ASSIGN(const Buffer buffer, device_.Allocate(bytes));
    allocations_.emplace(last_use, buffer);
    return Address(buffer.get()) - Address(frame_.arenas_[1].at(0));
  };
  for (const SlotId slot : blueprint_.steps[step].outputs) {
    if (slot == kNoSlot || !schedule_.slots[slot].in_arena ||
        !blueprint_.slots[slot].on_device)
      continue;
    Frame::Slot& state = frame_.slots_[slot];
    TENON_ASSIGN(state.offset, allocate(state.value.tensor().bytes(),
                                        schedule_.slots[slot].last_use));
  }
  Frame::Step& state = frame_.steps_[step];
  if (state.plan != nullptr && !state.idle) {
    TENON_ASSIGN(state.scratch.offset,
                 allocate(state.plan->scratch_bytes, step));
  }
  TENON_TRY(frame_.RunAlone(step));
  allocations_.erase(allocations_.begin(), allocations_.upper_bound(step));
  return Ok();
}

Status FrameOnDevice::RunCaptureRange(Repeated& range) {
  StepObserver* const observer = frame_.resources_.observer;
  if (observer != nullptr) TENON_TRY(observer->MayGoOn());
  TENON_ASSIGN(RecentWork::Entry* const work, FindWork(range));
  Queueing queueing = Queueing::kDirect;
  if (range.recent.IsWorthRecording(*work)) {
    if (work->requests++ > 0) queueing = Queueing::kRefused;
    const auto run = [&](bool queue) {
      if (queue) {
        KeepPlans(range, *work);
      } else {
        queueing = Queueing::kReplayed;
      }
      return RunSteps(range, queue);
    };
    TENON_TRY(frame_.resources_.stream->Repeat(
        {work, work->serial, frame_.arenas_[1].at(0)}, run));
  } else {
    TENON_TRY(RunSteps(range, /*queue=*/true));
  }
  if (observer != nullptr) {
    observer->AfterCaptureRange(
        {&blueprint_.steps[range.begin], range.end - range.begin}, queueing);
  }
  return Ok();
}

Result<RecentWork::Entry*> FrameOnDevice::FindWork(Repeated& range) {
  if (std::exchange(range.keyed, replans_) != replans_)
    range.recent.SetPlans(KeyOfPlans(range));
  for (const size_t step : range.allocating)
    TENON_TRY(frame_.BindOutputs(step).At(blueprint_.steps[step].label));
  RecentWork::Key addresses;
  addresses.reserve(range.addressed.size() + 1);
  addresses.push_back(Address(frame_.arenas_[1].at(0)));
  for (const SlotId slot : range.addressed)
    addresses.push_back(Address(frame_.slots_[slot].value.tensor().raw()));
  return &range.recent.Use(addresses);
}

RecentWork::Key FrameOnDevice::KeyOfPlans(const CaptureRange& range) const {
  RecentWork::Key key;
  const auto add = [&](SlotId slot) {
    if (slot == kNoSlot || blueprint_.slots[slot].constant) return;
    const Shape& shape = frame_.slots_[slot].value.tensor().shape();
    key.push_back(shape.size());
    key.insert(key.end(), shape.begin(), shape.end());
    if (blueprint_.slots[slot].on_device)
      key.push_back(frame_.slots_[schedule_.slots[slot].root].offset);
  };
  for (size_t i = range.begin; i < range.end; ++i) {
    const Blueprint::Step& step = blueprint_.steps[i];
    if (!step.on_device) continue;
    for (const SlotId slot : step.inputs) add(slot);
    for (const SlotId slot : step.outputs) add(slot);
    key.push_back(frame_.steps_[i].scratch.offset);
    ForEachRead(step, [&](SlotId slot) {
      const Blueprint::Slot& read = blueprint_.slots[slot];
      if (!read.on_device && !read.constant)
        AppendBytes(frame_.slots_[slot].value.tensor(), key);
    });
  }
  return key;
}

void FrameOnDevice::KeepPlans(const CaptureRange& range,
                              RecentWork::Entry& work) {
  work.kept.clear();
  for (size_t i = range.begin; i < range.end; ++i) {
    if (frame_.steps_[i].plan == nullptr) continue;
    if (plan_boxes_[i] == nullptr)
      plan_boxes_[i] = std::make_shared<std::unique_ptr<KernelPlan>>();
    work.kept.push_back(plan_boxes_[i]);
  }
}

// The steps on the host that lie within a range have run during planning.
Status FrameOnDevice::RunSteps(const CaptureRange& range, bool queue) {
  for (size_t i = range.begin; i < range.end; ++i) {
    const Blueprint::Step& step = blueprint_.steps[i];
    if (step.on_device) TENON_TRY(frame_.RunStep(i, queue).At(step.label));
  }
  return Ok();
}

std::unique_ptr<DeviceRunner> MakeDeviceRunner(Frame& frame) {
  return std::make_unique<FrameOnDevice>(frame);
}

}  // namespace tenon

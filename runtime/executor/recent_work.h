// The last few kinds of work that one range has queued, so that a stream can
// keep a recording of each.

#ifndef TENON_RUNTIME_EXECUTOR_RECENT_WORK_H_
#define TENON_RUNTIME_EXECUTOR_RECENT_WORK_H_

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace tenon {

class RecentWork {
 public:
  // Keys are compared whole, so no collision can replay the wrong work.
  using Key = std::vector<uint64_t>;

  // Its address and its serial number name the work to the stream.
  struct Entry {
    std::shared_ptr<const Key> plans;
    Key addresses;
    uint64_t serial = 0;
    uint64_t last_use = 0;
    int64_t runs = 0;
    int64_t requests = 0;  // The runs that the stream was asked to repeat.
    // What a recording may point into.
    std::vector<std::shared_ptr<const void>> kept;
  };

  // The part of the key that changes only when plans do, and is long.
  void SetPlans(Key plans);

  // The entry for those plans with these addresses. A new one takes the place
  // of the least recently used.
  Entry& Use(const Key& addresses);

  // Recording costs several runs. While recordings are evicted before they have
  // paid for themselves, new work must repeat more often to get one.
  bool IsWorthRecording(const Entry& entry) const {
    return entry.runs > patience_;
  }

 private:
  std::array<Entry, 8> entries_;
  std::shared_ptr<const Key> plans_;
  uint64_t uses_ = 0;
  int64_t patience_ = 0;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_RECENT_WORK_H_

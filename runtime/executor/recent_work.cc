#include "runtime/executor/recent_work.h"

#include <algorithm>
#include <utility>

namespace tenon {
namespace {

// A stream records work when it is asked for it a second time.
constexpr int64_t kRequestsToRecord = 2, kRequestsToPayOff = 8;
constexpr int64_t kMostPatience = 15;

}  // namespace

void RecentWork::SetPlans(Key plans) {
  const auto same = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.plans != nullptr && *entry.plans == plans;
  });
  plans_ = same != entries_.end()
               ? same->plans
               : std::make_shared<const Key>(std::move(plans));
}

RecentWork::Entry& RecentWork::Use(const Key& addresses) {
  ++uses_;
  auto entry = std::ranges::find_if(entries_, [&](const Entry& each) {
    return each.plans == plans_ && each.addresses == addresses;
  });
  if (entry == entries_.end()) {
    entry = std::ranges::min_element(entries_, {}, &Entry::last_use);
    if (entry->requests >= kRequestsToPayOff) {
      patience_ /= 2;
    } else if (entry->requests >= kRequestsToRecord) {
      patience_ = std::min(2 * patience_ + 1, kMostPatience);
    }
    *entry = {.plans = plans_, .addresses = addresses, .serial = uses_};
  }
  entry->last_use = uses_;
  ++entry->runs;
  return *entry;
}

}  // namespace tenon

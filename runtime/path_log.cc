#include "runtime/path_log.h"

#include <utility>

namespace tenon {
namespace {

thread_local PathLog* current = nullptr;

}  // namespace

PathLog::PathLog() : outer_(std::exchange(current, this)) {}

PathLog::~PathLog() { current = outer_; }

std::string PathLog::Take() { return std::exchange(paths_, {}); }

void NotePath(std::string_view path) {
  if (current == nullptr || current->paths_.ends_with(path)) return;
  if (!current->paths_.empty()) current->paths_ += " + ";
  current->paths_ += path;
}

}  // namespace tenon

// Lets a kernel that has several ways to do its work say which one it took.

#ifndef TENON_RUNTIME_PATH_LOG_H_
#define TENON_RUNTIME_PATH_LOG_H_

#include <string>
#include <string_view>

namespace tenon {

// Hears the thread that made it, while it lives.
class PathLog {
 public:
  PathLog();
  PathLog(const PathLog&) = delete;
  PathLog& operator=(const PathLog&) = delete;
  ~PathLog();

  // What has been noted since the last call, joined by " + ".
  std::string Take();

 private:
  friend void NotePath(std::string_view path);

  std::string paths_;
  PathLog* outer_;
};

// `path` is a few words for `tenon profile`, such as "cuDNN".
void NotePath(std::string_view path);

}  // namespace tenon

#endif  // TENON_RUNTIME_PATH_LOG_H_

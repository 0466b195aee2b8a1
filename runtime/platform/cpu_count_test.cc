#include "runtime/platform/cpu_count.h"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <string>

namespace tenon {
namespace {

std::string Folder(const std::string& path) {
  mkdir(path.c_str(), S_IRWXU);
  return path;
}

TEST(CpuQuota, TakesTheTightestOnTheWayUp) {
  const std::string root = Folder(testing::TempDir() + "/version2");
  std::ofstream(root + "/cpu.max") << "max 100000\n";
  EXPECT_EQ(CpuQuota(root, "/"), std::nullopt);
  std::ofstream(Folder(root + "/a") + "/cpu.max") << "250000 100000\n";
  std::ofstream(Folder(root + "/a/b") + "/cpu.max") << "800000 100000\n";
  EXPECT_EQ(CpuQuota(root, "/a/b"), 3);
}

TEST(CpuQuota, ReadsVersionOne) {
  const std::string root = Folder(testing::TempDir() + "/version1");
  std::ofstream(Folder(root + "/cpu") + "/cpu.cfs_period_us") << "100000\n";
  std::ofstream(root + "/cpu/cpu.cfs_quota_us") << "-1\n";
  EXPECT_EQ(CpuQuota(root, ""), std::nullopt);
  std::ofstream(root + "/cpu/cpu.cfs_quota_us") << "50000\n";
  EXPECT_EQ(CpuQuota(root, ""), 1);
}

}  // namespace
}  // namespace tenon

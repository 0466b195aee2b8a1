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
  EXPECT_EQ(CpuQuota(root, "0::/\n"), std::nullopt);
  std::ofstream(Folder(root + "/a") + "/cpu.max") << "250000 100000\n";
  std::ofstream(Folder(root + "/a/b") + "/cpu.max") << "800000 100000\n";
  EXPECT_EQ(CpuQuota(root, "0::/a/b\n"), 3);
}

TEST(CpuQuota, ReadsVersionOne) {
  const std::string root = Folder(testing::TempDir() + "/version1");
  std::ofstream(Folder(root + "/cpu") + "/cpu.cfs_period_us") << "100000\n";
  std::ofstream(root + "/cpu/cpu.cfs_quota_us") << "-1\n";
  EXPECT_EQ(CpuQuota(root, ""), std::nullopt);
  std::ofstream(root + "/cpu/cpu.cfs_quota_us") << "50000\n";
  EXPECT_EQ(CpuQuota(root, ""), 1);
}

TEST(CpuQuota, FindsANestedGroupInVersionOne) {
  const std::string root = Folder(testing::TempDir() + "/nested");
  const auto limit = [&](const std::string& group, int quota) {
    std::ofstream(Folder(root + group) + "/cpu.cfs_period_us") << "1000\n";
    std::ofstream(root + group + "/cpu.cfs_quota_us") << quota << "\n";
  };
  limit("/cpu", -1);
  limit("/cpu/pod", 3000);
  limit("/cpu/pod/job", 5000);
  limit("/cpu/other", 1000);
  for (const std::string controllers : {"cpu", "cpu,cpuacct", "cpuacct,cpu"}) {
    EXPECT_EQ(CpuQuota(root, "5:cpuset:/other\n4:" + controllers +
                                 ":/pod/job\n0::/other\n"),
              3);
  }
}

TEST(PhysicalCores, CountsSiblingsOnce) {
  const std::string root = Folder(testing::TempDir() + "/topology");
  // Two kinds of numbering, a core with one thread, and a CPU with no file.
  const char* const siblings[] = {"0,2", "1,3", "0,2", "1,3",
                                  "4-6", "4-6", "4-6", "7"};
  for (int cpu = 0; cpu < 8; ++cpu) {
    const std::string folder = Folder(root + "/cpu" + std::to_string(cpu));
    std::ofstream(Folder(folder + "/topology") + "/thread_siblings_list")
        << siblings[cpu] << "\n";
  }
  const auto cores = [&](std::initializer_list<int> cpus) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (const int cpu : cpus) CPU_SET(cpu, &mask);
    return PhysicalCores(root, mask);
  };
  EXPECT_EQ(cores({0, 1, 2, 3, 4, 5, 6, 7, 8}), 5);
  EXPECT_EQ(cores({0, 2}), 1);
  EXPECT_EQ(cores({2, 3, 5, 6}), 3);
}

}  // namespace
}  // namespace tenon

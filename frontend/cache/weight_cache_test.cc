// What happens to the files in the middle of the load that writes an entry.

#include "frontend/cache/weight_cache.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <thread>

#include "runtime/platform/input_file.h"

namespace tenon::cache {
namespace {

namespace fs = std::filesystem;

// The file holds one byte, which is the model's only output.
Result<onnx::Model> Read(const std::string& path,
                         const onnx::ReadOptions& options) {
  options.before_reading(path);
  TENON_ASSIGN(const InputFile file, InputFile::Open(path));
  Tensor weight = Tensor::Scalar<uint8_t>(0);
  TENON_TRY(file.ReadInto({weight.mutable_raw(), 1}, 0));
  options.files->emplace(path, file.version());
  return onnx::Model{
      .ir_version = 10,
      .opsets = {{"", 21}},
      .graph = {.outputs = {{"w"}}, .initializers = {{"w", weight}}}};
}

class WeightCache : public testing::Test {
 protected:
  // Checking another test's entry would write the model back.
  void SetUp() override { fs::remove_all(folder_); }

  void Export(char weight) const { std::ofstream(model_) << weight; }

  // The model's output, or the error. `meanwhile` follows the read of the file.
  std::string Answer(const std::function<void()>& meanwhile = [] {}) const {
    const auto read = [&](const onnx::ReadOptions& options) {
      Result<onnx::Model> model = Read(model_, options);
      meanwhile();
      return model;
    };
    return Answer({.path = model_, .read = read});
  }

  std::string Answer(const ModelSource& source) const {
    const auto engine =
        LoadEngine(folder_, source, {.threads = 1}, OpTable({}));
    if (!engine.ok()) return std::string(engine.status().message());
    const auto outputs = (*engine)->Run({});
    if (!outputs.ok()) return std::string(outputs.status().message());
    return {static_cast<char>(*outputs->at(0).tensor().data<uint8_t>())};
  }

  const std::string model_ = testing::TempDir() + "/model";
  const std::string folder_ = testing::TempDir() + "/cache";
};

TEST_F(WeightCache, AModelThatIsReplacedOnceReadServesThatLoadAndNoOther) {
  const auto by_renaming = [&] {
    std::ofstream(model_ + ".new") << 'b';
    fs::rename(model_ + ".new", model_);
  };
  const auto with_its_time_restored = [&] {
    // Files are stamped by a clock that lags by up to a tick.
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
    const auto time = fs::last_write_time(model_);
    Export('b');
    fs::last_write_time(model_, time);
  };
  const std::map<std::string, std::function<void()>> ways = {
      {"by renaming", by_renaming},
      {"in place", [&] { Export('b'); }},
      {"with its time restored", with_its_time_restored}};
  for (const auto& [name, replace] : ways) {
    Export('a');
    fs::last_write_time(model_,
                        fs::last_write_time(model_) - std::chrono::hours(1));
    EXPECT_EQ(Answer(replace), "a") << name;
    EXPECT_EQ(Answer(), "b") << name;
    EXPECT_EQ(Answer([] { FAIL() << "the entry was not used"; }), "b") << name;
  }
}

// The page is dirty before the load, so a second write would not stamp the
// file.
TEST_F(WeightCache, AWriteThroughAMappingOnceReadServesTheNextLoad) {
  Export('?');
  const int file = open(model_.c_str(), O_RDWR);
  struct statfs system = {};
  ASSERT_EQ(fstatfs(file, &system), 0);
  auto* const weight = static_cast<volatile char*>(
      mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, file, 0));
  close(file);
  if (system.f_type == TMPFS_MAGIC) GTEST_SKIP() << "tmpfs never cleans a page";
  *weight = 'a';
  const auto wait_for_a_tick = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
  };
  wait_for_a_tick();
  const auto write = [&] {
    wait_for_a_tick();
    *weight = 'b';
  };
  EXPECT_EQ(Answer(write), "a");
  EXPECT_EQ(Answer(), "b");
}

TEST_F(WeightCache, TheFolderMayBeDeletedWhileAnEntryIsWritten) {
  Export('c');
  const auto read = [&](const auto& options) { return Read(model_, options); };
  const auto remove = [&](ir::Graph& /*graph*/,
                          const passes::PassContext& /*context*/) {
    EXPECT_GT(fs::remove_all(folder_), 0);
    return Ok();
  };
  EXPECT_EQ(Answer({.path = model_, .read = read, .specialize = remove}), "c");
}

}  // namespace
}  // namespace tenon::cache

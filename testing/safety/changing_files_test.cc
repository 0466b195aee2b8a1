// A file changes before each read of a load in turn.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>

#include "frontend/onnx/value_reader.h"
#include "tenon/tenon.h"
#include "testing/safety/busy_model.h"
#include "testing/safety/read_hook.h"
#include "tools/cli/npy.h"

namespace tenon {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Change = void (*)(const std::string&);

std::string PathOf(const std::string& name) {
  return testing::TempDir() + name;
}

// Gives `check` the outcome of each `load` during which `name` changed.
void ChangeAtEachRead(const std::string& name, Change change,
                      const std::function<Status()>& load,
                      const std::function<void(const Status&)>& check) {
  for (int reads = 0;; ++reads) {
    for (const char* each :
         {"busy.onnx", "split.onnx", "split.data", "table.npy", "table.pb"}) {
      fs::remove(PathOf(each));
      fs::copy_file(fs::path("testing/safety") / each, PathOf(each));
      fs::permissions(PathOf(each), fs::perms::owner_all);
    }
    Status status;
    if (!InterruptRead(
            reads, [&] { change(PathOf(name)); }, [&] { status = load(); })) {
      EXPECT_GT(reads, 0);
      EXPECT_TRUE(status.ok()) << status.message();
      return;
    }
    SCOPED_TRACE(StrCat(name, " after ", reads, " reads"));
    check(status);
  }
}

// A model that loads must give the outputs of the file as it was.
std::function<Status()> LoadOf(const std::string& name) {
  return [name, expected = Session::Load(kBusyModel)->Run(Rows(3))] {
    const Result<Session> session = Session::Load(PathOf(name));
    if (session.ok()) EXPECT_TRUE(Same(session->Run(Rows(3)), expected));
    return session.status();
  };
}

TEST(ChangingFiles, AreNamedInAnError) {
  const ValueType floats = {ElementType::kFloat32};
  const std::pair<std::string, std::function<Status()>> cases[] = {
      {"busy.onnx", LoadOf("busy.onnx")},
      {"split.onnx", LoadOf("split.onnx")},
      {"table.npy",
       [&] {
         return cli::ReadNpy(PathOf("table.npy"), floats.element).status();
       }},
      {"table.pb",
       [&] { return onnx::ReadValue(PathOf("table.pb"), floats).status(); }},
  };
  for (const auto& [name, load] : cases) {
    for (const Change change : {CutShort, RewriteInPlace}) {
      ChangeAtEachRead(name, change, load, [&](const Status& status) {
        EXPECT_EQ(status.code(), StatusCode::kIo);
        EXPECT_THAT(status.message(), HasSubstr(name + " changed while"));
      });
    }
  }
}

TEST(ChangingFiles, ExternalDataIsNeverMixed) {
  // A change before its first opening is no change during its reading.
  const auto load = [] { return Session::Load(PathOf("split.onnx")).status(); };
  for (const Change change : {CutShort, RewriteInPlace, ReplaceByRenaming}) {
    int changes = 0;
    ChangeAtEachRead("split.data", change, load, [&](const Status& status) {
      changes += status.message().find("split.data changed while") !=
                 std::string_view::npos;
    });
    // Before and within each of its two tensors.
    EXPECT_EQ(changes, 4);
  }
}

TEST(ChangingFiles, AModelThatIsReplacedLoadsAsItWasUnlessItHasExternalData) {
  ChangeAtEachRead("busy.onnx", ReplaceByRenaming, LoadOf("busy.onnx"),
                   [](const Status& status) { EXPECT_TRUE(status.ok()); });
  ChangeAtEachRead("split.onnx", ReplaceByRenaming, LoadOf("split.onnx"),
                   [](const Status& status) {
                     EXPECT_THAT(status.message(), HasSubstr("changed while"));
                   });
}

}  // namespace
}  // namespace tenon

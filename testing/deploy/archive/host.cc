// A program with a compiled model, libtenon.a, and its own upb, fmt,
// zlib and RE2: host DIGITS.onnx

#define FMT_HEADER_ONLY

#include <fmt/format.h>
#include <re2/re2.h>
#include <zlib.h>

#include <stdexcept>
#include <vector>

#include "tenon/tenon_c.h"
#include "triple.h"

int main(int argc, char** argv) {
  if (argc != 2 || zlibVersion() == nullptr || !RE2::FullMatch("77", "7+"))
    return 1;

  tenon_session* session = nullptr;
  if (tenon_session_load(argv[1], nullptr, &session) != nullptr) return 2;
  fmt::print("{}\n", tenon_info_name(tenon_session_input(session, 0)));
  tenon_session_free(session);

  const std::vector<float> ones(64, 1);
  const auto model = tenon::models::triple::Model::Load();
  fmt::print("{}\n", model->Run({{{1, 64}, ones.data()}})->y.values()[63]);

  try {
    fmt::print("{}\n", ones.at(argc * 64));
  } catch (const std::out_of_range&) {
    fmt::print("caught\n");
  }
}

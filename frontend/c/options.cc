#include "frontend/c/handles.h"
#include "tenon/tenon.h"
#include "tenon/tenon_c.h"

namespace tenon::c {
namespace {

template <typename Change>
tenon_error* Set(tenon_options* options, Change change) {
  if (options != nullptr) change(*reinterpret_cast<SessionOptions*>(options));
  return ToError(Require(options, "options"));
}

}  // namespace

extern "C" {

tenon_error* tenon_options_create(tenon_options** options) {
  return Give<SessionOptions>(SessionOptions(), options);
}

void tenon_options_free(tenon_options* options) {
  delete reinterpret_cast<SessionOptions*>(options);
}

tenon_error* tenon_options_set_threads(tenon_options* options, int threads) {
  return Set(options, [&](SessionOptions& set) { set.threads = threads; });
}

tenon_error* tenon_options_set_optimize(tenon_options* options, int optimize) {
  return Set(options,
             [&](SessionOptions& set) { set.optimize = optimize != 0; });
}

tenon_error* tenon_options_set_dim(tenon_options* options, const char* name,
                                   int64_t size) {
  if (name == nullptr) return ToError(Require(name, "name"));
  return Set(options, [&](SessionOptions& set) { set.dims[name] = size; });
}

tenon_error* tenon_options_add_output(tenon_options* options,
                                      const char* name) {
  if (name == nullptr) return ToError(Require(name, "name"));
  return Set(options, [&](SessionOptions& set) {
    set.extra_outputs.emplace_back(name);
  });
}

}  // extern "C"
}  // namespace tenon::c

#include "frontend/c/handles.h"
#include "tenon/tenon.h"
#include "tenon/tenon_c.h"

namespace tenon::c {
namespace {

template <typename Change>
tenon_error* Set(tenon_options* options, const Change& change) {
  return Attempt([&] {
    TENON_TRY(Require(options, "options"));
    return change(*reinterpret_cast<SessionOptions*>(options));
  });
}

}  // namespace

extern "C" {

tenon_error* tenon_options_create(tenon_options** options) {
  return Give<SessionOptions>(
      options, [] { return Result<SessionOptions>(SessionOptions()); });
}

void tenon_options_free(tenon_options* options) {
  delete reinterpret_cast<SessionOptions*>(options);
}

tenon_error* tenon_options_set_threads(tenon_options* options, int threads) {
  return Set(options, [&](SessionOptions& set) {
    set.threads = threads;
    return Ok();
  });
}

tenon_error* tenon_options_set_optimize(tenon_options* options, int optimize) {
  return Set(options, [&](SessionOptions& set) {
    set.optimize = optimize != 0;
    return Ok();
  });
}

tenon_error* tenon_options_set_dim(tenon_options* options, const char* name,
                                   int64_t size) {
  return Set(options, [&](SessionOptions& set) {
    TENON_TRY(Require(name, "name"));
    set.dims[name] = size;
    return Ok();
  });
}

tenon_error* tenon_options_add_output(tenon_options* options,
                                      const char* name) {
  return Set(options, [&](SessionOptions& set) {
    TENON_TRY(Require(name, "name"));
    set.extra_outputs.emplace_back(name);
    return Ok();
  });
}

tenon_error* tenon_options_set_limit(tenon_options* options, const char* name,
                                     int64_t value) {
  return Set(options, [&](SessionOptions& set) {
    TENON_TRY(Require(name, "name"));
    return SetLimit(set.limits, name, value);
  });
}

tenon_error* tenon_options_set_data_folder(tenon_options* options,
                                           const char* path) {
  return Set(options, [&](SessionOptions& set) {
    TENON_TRY(Require(path, "path"));
    set.data_folder = path;
    return Ok();
  });
}

tenon_error* tenon_options_set_weight_cache(tenon_options* options,
                                            const char* path) {
  return Set(options, [&](SessionOptions& set) {
    TENON_TRY(Require(path, "path"));
    set.weight_cache = path;
    return Ok();
  });
}

tenon_error* tenon_options_set_allow_newer_opsets(tenon_options* options,
                                                  int allow) {
  return Set(options, [&](SessionOptions& set) {
    set.allow_newer_opsets = allow != 0;
    return Ok();
  });
}

}  // extern "C"
}  // namespace tenon::c

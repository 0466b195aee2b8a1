#include <algorithm>
#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "frontend/c/handles.h"
#include "tenon/tenon.h"
#include "tenon/tenon_c.h"

namespace tenon::c {
namespace {

const Session& SessionOf(const tenon_session* session) {
  return *reinterpret_cast<const Session*>(session);
}

std::span<const ValueInfo> Inputs(const tenon_session* session) {
  return session != nullptr ? SessionOf(session).inputs()
                            : std::span<const ValueInfo>();
}

std::span<const ValueInfo> Outputs(const tenon_session* session) {
  return session != nullptr ? SessionOf(session).outputs()
                            : std::span<const ValueInfo>();
}

Result<Session> Load(const char* path, const SessionOptions& options) {
  TENON_TRY(Require(path, "path"));
  return Session::Load(path, options);
}

Result<Session> Load(const void* model, size_t bytes,
                     const SessionOptions& options) {
  TENON_TRY(Require(model, "model", bytes));
  return Session::LoadBytes({static_cast<const std::byte*>(model), bytes},
                            options);
}

Result<std::vector<NamedValue>> Named(const char* const* names,
                                      const tenon_value* const* inputs,
                                      size_t count) {
  TENON_TRY(Require(names, "names", count));
  TENON_TRY(Require(inputs, "inputs", count));
  std::vector<NamedValue> named(count);
  for (size_t i = 0; i < count; ++i) {
    if (names[i] == nullptr) return Invalid("name ", i, " is null");
    named[i] = {names[i], ObjectOf<Value>(inputs[i])};
  }
  return named;
}

Status Run(const tenon_session* session,
           const Result<std::vector<NamedValue>>& inputs,
           const char* const* names, const tenon_buffer* buffers,
           tenon_value** outputs, size_t count,
           const tenon_canceller* canceller) {
  TENON_TRY(Require(outputs, "outputs", count));
  TENON_TRY(Require(session, "session"));
  TENON_TRY(inputs.status());
  if (names != nullptr && count == 0) return Invalid("no output is named");
  if (names == nullptr && count != Outputs(session).size()) {
    return Invalid("the model has ", Outputs(session).size(),
                   " output(s), but `output_count` is ", count);
  }
  std::vector<std::span<std::byte>> spans(count);
  for (size_t i = 0; i < count && buffers != nullptr; ++i) {
    spans[i] = {static_cast<std::byte*>(buffers[i].data), buffers[i].bytes};
  }
  RunOptions options = {.buffers = spans,
                        .cancel = &ObjectOf<std::atomic<bool>>(canceller)};
  for (size_t i = 0; i < count && names != nullptr; ++i) {
    if (names[i] == nullptr) return Invalid("output name ", i, " is null");
    options.outputs.emplace_back(names[i]);
  }
  TENON_ASSIGN(std::vector<Value> values,
               SessionOf(session).Run(*inputs, options));
  std::vector<std::unique_ptr<Value>> handles(count);
  for (size_t i = 0; i < count; ++i)
    handles[i] = std::make_unique<Value>(std::move(values[i]));
  for (size_t i = 0; i < count; ++i)
    outputs[i] = reinterpret_cast<tenon_value*>(handles[i].release());
  return Ok();
}

}  // namespace

extern "C" {

const char* tenon_version() { return TENON_VERSION; }

tenon_error* tenon_session_load(const char* path, const tenon_options* options,
                                tenon_session** session) {
  return Give<Session>(
      session, [&] { return Load(path, ObjectOf<SessionOptions>(options)); });
}

tenon_error* tenon_session_load_bytes(const void* model, size_t bytes,
                                      const tenon_options* options,
                                      tenon_session** session) {
  return Give<Session>(session, [&] {
    return Load(model, bytes, ObjectOf<SessionOptions>(options));
  });
}

void tenon_session_free(tenon_session* session) {
  delete reinterpret_cast<Session*>(session);
}

size_t tenon_session_input_count(const tenon_session* session) {
  return Inputs(session).size();
}

const tenon_info* tenon_session_input(const tenon_session* session,
                                      size_t index) {
  return HandleAt<tenon_info>(Inputs(session), index);
}

size_t tenon_session_output_count(const tenon_session* session) {
  return Outputs(session).size();
}

const tenon_info* tenon_session_output(const tenon_session* session,
                                       size_t index) {
  return HandleAt<tenon_info>(Outputs(session), index);
}

tenon_error* tenon_session_run(const tenon_session* session,
                               const char* const* names,
                               const tenon_value* const* inputs,
                               size_t input_count, tenon_value** outputs,
                               size_t output_count) {
  return tenon_session_run_into(session, names, inputs, input_count, nullptr,
                                outputs, output_count);
}

tenon_error* tenon_session_run_into(
    const tenon_session* session, const char* const* names,
    const tenon_value* const* inputs, size_t input_count,
    const tenon_buffer* buffers, tenon_value** outputs, size_t output_count) {
  return tenon_session_run_until(session, names, inputs, input_count, buffers,
                                 outputs, output_count, nullptr);
}

tenon_error* tenon_canceller_create(tenon_canceller** canceller) {
  return Give<std::atomic<bool>>(canceller, [] { return Result<bool>(false); });
}

void tenon_canceller_cancel(tenon_canceller* canceller) {
  if (canceller != nullptr)
    *reinterpret_cast<std::atomic<bool>*>(canceller) = true;
}

void tenon_canceller_free(tenon_canceller* canceller) {
  delete reinterpret_cast<std::atomic<bool>*>(canceller);
}

tenon_error* tenon_session_run_until(const tenon_session* session,
                                     const char* const* names,
                                     const tenon_value* const* inputs,
                                     size_t input_count,
                                     const tenon_buffer* buffers,
                                     tenon_value** outputs, size_t output_count,
                                     const tenon_canceller* canceller) {
  return tenon_session_run_for(session, names, inputs, input_count, nullptr,
                               buffers, outputs, output_count, canceller);
}

tenon_error* tenon_session_run_for(const tenon_session* session,
                                   const char* const* names,
                                   const tenon_value* const* inputs,
                                   size_t input_count,
                                   const char* const* output_names,
                                   const tenon_buffer* buffers,
                                   tenon_value** outputs, size_t output_count,
                                   const tenon_canceller* canceller) {
  if (outputs != nullptr) std::fill_n(outputs, output_count, nullptr);
  return Attempt([&] {
    return Run(session, Named(names, inputs, input_count), output_names,
               buffers, outputs, output_count, canceller);
  });
}

}  // extern "C"
}  // namespace tenon::c

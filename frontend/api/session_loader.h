// How a Session is made, for the loaders in this folder.

#ifndef TENON_FRONTEND_API_SESSION_LOADER_H_
#define TENON_FRONTEND_API_SESSION_LOADER_H_

#include "frontend/onnx/model.h"
#include "frontend/onnx/reader.h"
#include "frontend/passes/optimize.h"
#include "runtime/base/function_ref.h"
#include "tenon/tenon.h"

namespace tenon {

struct SessionLoader {
  using Read = FunctionRef<Result<onnx::Model>(const onnx::ReadOptions&)>;

  static Result<Session> Load(Read read, const SessionOptions& options,
                              const passes::Specialization& specialize = {});
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_SESSION_LOADER_H_

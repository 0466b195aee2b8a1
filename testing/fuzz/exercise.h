// What the fuzzers do with a model, under limits that keep each try short.

#ifndef TENON_TESTING_FUZZ_EXERCISE_H_
#define TENON_TESTING_FUZZ_EXERCISE_H_

#include "frontend/onnx/model.h"
#include "tenon/tenon.h"

namespace tenon::fuzz {

SessionOptions FuzzingOptions(bool optimize);

// Loads the model, runs it twice, and reads every byte of what it gives. Inputs
// with no default are made up. It ends the process if Tenon reports a fault of
// its own.
void Exercise(onnx::Model model, const SessionOptions& options);

}  // namespace tenon::fuzz

#endif  // TENON_TESTING_FUZZ_EXERCISE_H_

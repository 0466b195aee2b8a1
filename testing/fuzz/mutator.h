// Changes a valid model in ways that the specs of its operators suggest.
// Starting from a valid one gets past the checks that a wholly random node
// would fail.

#ifndef TENON_TESTING_FUZZ_MUTATOR_H_
#define TENON_TESTING_FUZZ_MUTATOR_H_

#include <string>
#include "frontend/onnx/model.h"
#include "testing/fuzz/draws.h"

namespace tenon::fuzz {

// An input's value is its initializer.
void Mutate(onnx::Model& model, Draws& draws);

// For people to read.
std::string Describe(const onnx::Model& model);

}  // namespace tenon::fuzz

#endif  // TENON_TESTING_FUZZ_MUTATOR_H_

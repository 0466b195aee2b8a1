#include "frontend/python/decoder.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/api/decoder_model.h"
#include "frontend/api/decoder_runner.h"
#include "frontend/api/step_timer.h"
#include "frontend/python/calls.h"
#include "frontend/python/watch.h"
#include "ops/cpu/sampling/token_sampler.h"

namespace tenon {
namespace {

// Tests pass `spans`, to see which steps a run takes.
Value Run(DecoderRunner& runner, const std::vector<int64_t>& tokens,
          int64_t start, const std::optional<nb::list>& spans) {
  Interrupter interrupter(nullptr);
  RunOptions options = {.poll = std::ref(interrupter)};
  std::optional<StepTimer> timer;
  if (spans) {
    options.observer = &timer.emplace();
    timer->StartRun(/*is_last=*/true);
  }
  Tensor logits =
      CallUnlocked([&] { return runner.Run(tokens, start, options); });
  if (spans && timer) AppendSpans(*timer, *spans);
  return logits;
}

int64_t Pick(cpu::TokenSampler& sampler, nb::handle logits) {
  Py_buffer view;
  if (PyObject_GetBuffer(logits.ptr(), &view, PyBUF_SIMPLE) != 0)
    throw nb::python_error();
  Result<int64_t> token = sampler.Pick(
      {static_cast<const float*>(view.buf), view.len / sizeof(float)});
  PyBuffer_Release(&view);
  return ValueOrRaise(std::move(token));
}

}  // namespace

void DefineDecoder(nb::module_& module) {
  nb::class_<DecoderCache>(module, "DecoderCache")
      .def_prop_ro("input",
                   [](const DecoderCache& cache) { return Text(cache.input); })
      .def_ro("shape", &DecoderCache::shape)
      .def_ro("axis", &DecoderCache::axis)
      .def_ro("in_place", &DecoderCache::in_place)
      .def_ro("window", &DecoderCache::window);

  nb::class_<DecoderLayout>(module, "DecoderLayout")
      .def_ro("caches", &DecoderLayout::caches)
      .def_ro("vocabulary", &DecoderLayout::vocabulary)
      .def_ro("switch_lengths", &DecoderLayout::switch_lengths);

  nb::class_<DecoderModel>(module, "DecoderModel")
      .def_static("load",
                  [](const nb::bytes& path, const SessionOptions& options) {
                    const std::string copy(path.c_str(), path.size());
                    return CallUnlocked(
                        [&] { return DecoderModel::Load(copy, options); });
                  })
      .def_ro("session", &DecoderModel::session)
      .def_ro("layout", &DecoderModel::layout);

  nb::class_<DecoderRunner>(module, "DecoderRunner")
      .def(nb::init<const DecoderModel&>(), nb::keep_alive<1, 2>())
      .def("cache", &DecoderRunner::cache, nb::rv_policy::copy)
      .def("set_cache", &DecoderRunner::SetCache)
      .def("run", Run, nb::arg(), nb::arg(), nb::arg().none());

  nb::class_<cpu::TokenSampler>(module, "TokenSampler")
      .def(nb::init<double, int64_t, double, uint64_t>())
      .def("pick", Pick);
}

}  // namespace tenon

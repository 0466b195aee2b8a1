#include "frontend/python/decoder.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>

#include "frontend/api/decoder_model.h"
#include "frontend/python/calls.h"

namespace tenon {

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
}

}  // namespace tenon

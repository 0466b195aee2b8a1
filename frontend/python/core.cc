// tenon._core: the C++ API as Python objects, with no knowledge of NumPy.
// tenon/_core.pyi describes the module, and the package makes it convenient.

#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/api/step_timer.h"
#include "frontend/python/calls.h"
#include "frontend/python/decoder.h"
#include "frontend/python/dlpack.h"
#include "frontend/python/gpu.h"
#include "frontend/python/watch.h"
#include "ops/random/random_source.h"
#include "tenon/tenon.h"

namespace tenon {
namespace {

std::string_view View(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

Value BorrowArray(uint8_t type, nb::handle array) {
  // Asking for no format admits the types of ml_dtypes, which have none.
  Py_buffer view;
  if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_ND) != 0) {
    throw nb::python_error();
  }
  const Shape shape(std::span<const int64_t>(view.shape, view.ndim));
  const Tensor tensor = Tensor::Borrow(ElementType{type}, shape, view.buf);
  PyBuffer_Release(&view);
  return tensor;
}

Value CopyStrings(const std::vector<int64_t>& shape, const nb::list& strings) {
  std::vector<std::string_view> views;
  std::vector<nb::object> encoded;
  views.reserve(strings.size());
  for (nb::handle text : strings) {
    if (PyUnicode_Check(text.ptr())) {
      text = encoded.emplace_back(nb::steal(
          PyUnicode_AsEncodedString(text.ptr(), nullptr, "surrogateescape")));
      if (!text.is_valid()) throw nb::python_error();
    } else if (!PyBytes_Check(text.ptr())) {
      const nb::str message =
          nb::str("an array of objects must hold strings, not {}")
              .format(text.type().attr("__name__"));
      throw nb::value_error(message.c_str());
    }
    views.push_back(View(nb::borrow<nb::bytes>(text)));
  }
  return ValueOrRaise(
      Tensor::Borrow(ElementType::kString, Shape(shape), views.data()).Clone());
}

int ExportBytes(PyObject* self, Py_buffer* view, int flags) {
  Tensor& tensor = nb::inst_ptr<Value>(self)->tensor();
  if (&tensor.device() != &Host()) {
    PyErr_SetString(PyExc_BufferError, "the tensor is on the GPU");
    return -1;
  }
  return PyBuffer_FillInfo(view, self, tensor.mutable_raw(),
                           static_cast<Py_ssize_t>(tensor.bytes()),
                           /*readonly=*/0, flags);
}

nb::list Strings(const Value& value) {
  nb::list strings;
  for (const auto text : value.tensor().values<std::string_view>()) {
    strings.append(Text(text, "surrogateescape"));
  }
  return strings;
}

// What a ZipMap gives: a dict for each row. For any other sequence, None.
nb::object ScoresByLabel(const Value& sequence) {
  nb::list rows, labels;
  const std::byte* listed = nullptr;
  for (const Value& row : sequence.items()) {
    if (row.kind() != Value::Kind::kMap) return nb::none();
    const Tensor& keys = row.items()[0].tensor();
    const Tensor& scores = row.items()[1].tensor();
    if (scores.type() != ElementType::kFloat32) return nb::none();
    if (keys.raw() != listed ||
        std::cmp_not_equal(keys.size(), labels.size())) {
      listed = keys.raw();
      if (keys.type() == ElementType::kString) {
        labels = Strings(row.items()[0]);
      } else if (keys.type() == ElementType::kInt64) {
        labels = nb::list();
        for (const int64_t key : keys.values<int64_t>()) labels.append(key);
      } else {
        return nb::none();
      }
    }
    nb::dict by_label;
    const float* score = scores.data<float>();
    for (const nb::handle label : labels) by_label[label] = *score++;
    rows.append(by_label);
  }
  return rows;
}

void DefineValue(nb::module_& module) {
  nb::enum_<Value::Kind>(module, "Kind")
      .value("NONE", Value::Kind::kNone)
      .value("TENSOR", Value::Kind::kTensor)
      .value("SEQUENCE", Value::Kind::kSequence)
      .value("MAP", Value::Kind::kMap);

  static const PyType_Slot kSlots[] = {
      {Py_bf_getbuffer, reinterpret_cast<void*>(ExportBytes)}, {}};
  nb::class_<Value>(module, "Value", nb::type_slots(kSlots))
      .def(nb::init<>())
      .def_static("of_array", BorrowArray, nb::keep_alive<0, 2>())
      .def_static("of_strings", CopyStrings)
      .def_static("of_sequence", Value::Sequence, nb::keep_alive<0, 1>())
      .def_static(
          "of_map",
          [](const Value& keys, const Value& values) {
            return Value::Map(keys.tensor(), values.tensor());
          },
          nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>())
      .def_prop_ro("kind", &Value::kind)
      .def_prop_ro("element",
                   [](const Value& value) {
                     return static_cast<int>(value.tensor().type());
                   })
      .def_prop_ro("shape",
                   [](const Value& value) {
                     const Shape& shape = value.tensor().shape();
                     return std::vector(shape.begin(), shape.end());
                   })
      .def("strings", Strings)
      .def("scores_by_label", ScoresByLabel)
      .def("items", [](const Value& value) {
        return std::vector(value.items().begin(), value.items().end());
      });
}

nb::list Dimensions(const ValueInfo& info) {
  nb::list dimensions;
  if (!info.shape) return dimensions;
  for (const auto& [size, name] : *info.shape) {
    dimensions.append(size || name.empty() ? nb::cast(size) : Text(name));
  }
  return dimensions;
}

void DefineValueInfo(nb::module_& module) {
  using Info = const ValueInfo&;
  nb::class_<ValueInfo>(module, "ValueInfo")
      .def_prop_ro("name", [](Info info) { return Text(info.name); })
      .def_prop_ro(
          "element",
          [](Info info) { return static_cast<int>(info.type.element); })
      .def_prop_ro(
          "map_key",
          [](Info info) { return static_cast<int>(info.type.map_key); })
      .def_prop_ro("sequence", [](Info info) { return info.type.sequence; })
      .def_prop_ro("optional", [](Info info) { return info.type.optional; })
      .def_prop_ro("shape", Dimensions);
}

nb::dict Metadata(const Session& session) {
  const ModelMetadata& metadata = session.metadata();
  nb::dict properties;
  for (const auto& [key, value] : metadata.properties) {
    properties[Text(key)] = Text(value);
  }
  nb::dict fields;
  fields["producer_name"] = Text(metadata.producer_name);
  fields["graph_name"] = Text(metadata.graph_name);
  fields["domain"] = Text(metadata.domain);
  fields["description"] = Text(metadata.description);
  fields["graph_description"] = Text(metadata.graph_description);
  fields["version"] = metadata.version;
  fields["custom_metadata_map"] = properties;
  return fields;
}

nb::list Warnings(const Session& session) {
  nb::list warnings;
  for (const std::string& text : session.warnings())
    warnings.append(Text(text));
  return warnings;
}

Session Load(const nb::bytes& path, const SessionOptions& options) {
  const std::string copy(View(path));
  return CallUnlocked([&] { return Session::Load(copy, options); });
}

Session LoadBytes(const nb::bytes& model, const SessionOptions& options) {
  const auto bytes = std::as_bytes(std::span(model.c_str(), model.size()));
  return CallUnlocked([&] { return Session::LoadBytes(bytes, options); });
}

// Where each output goes, worked out once for all the runs of a binding.
struct Targets {
  // A tensor to write it in, or nothing, and whether it stays on the GPU.
  explicit Targets(const std::vector<std::pair<Value, bool>>& outputs) {
    for (auto [value, on_gpu] : outputs) {
      Tensor& tensor = value.tensor();
      buffers.emplace_back(tensor.mutable_raw(),
                           value.is_tensor() ? tensor.bytes() : 0);
      shapes.push_back(tensor.shape());
      places.push_back(on_gpu ? OutputPlace::kWhereComputed
                              : OutputPlace::kHost);
    }
  }

  std::vector<std::span<std::byte>> buffers;
  std::vector<Shape> shapes;
  std::vector<OutputPlace> places;
};

Status CheckBoundShape(const Tensor& output, const Shape& bound) {
  if (output.shape() == bound) return Ok();
  const auto as_tuple = [&](const Shape& shape) {
    return StrCat(output.type(), "(", StrJoin(shape, ", "),
                  shape.size() == 1 ? ",)" : ")");
  };
  return Invalid("it is ", as_tuple(output.shape()), ", but is bound to ",
                 as_tuple(bound));
}

nb::list Run(const Session& session, const nb::dict& feeds,
             const std::vector<size_t>& wanted, const StopFlag* flag,
             const Targets* targets, const std::optional<nb::list>& spans) {
  std::vector<NamedValue> inputs;
  inputs.reserve(feeds.size());
  for (const auto [name, value] : feeds)
    inputs.emplace_back(nb::cast<std::string>(name),
                        nb::cast<const Value&>(value));
  Interrupter interrupter(flag);
  RunOptions options = {.poll = std::ref(interrupter)};
  for (const size_t output : wanted)
    options.outputs.push_back(session.outputs().at(output).name);
  std::optional<StepTimer> timer;
  if (spans) {
    options.observer = &timer.emplace();
    timer->StartRun(/*is_last=*/true);
  }
  if (targets != nullptr) {
    options.buffers = targets->buffers;
    options.places = targets->places;
    options.check_buffer = [&](size_t output, const Tensor& tensor) {
      return CheckBoundShape(tensor, targets->shapes[output]);
    };
  }
  std::vector<Value> outputs =
      CallUnlocked([&] { return session.Run(inputs, options); });
  if (spans && timer) AppendSpans(*timer, *spans);
  nb::list results;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const bool is_written =
        targets != nullptr && targets->buffers[i].data() != nullptr;
    results.append(is_written ? nb::none() : nb::cast(std::move(outputs[i])));
  }
  return results;
}

void SetLimitOrRaise(SessionOptions& options, const std::string& name,
                     int64_t value) {
  if (const Status set = SetLimit(options.limits, name, value); !set.ok())
    Raise(set);
}

void DefineSession(nb::module_& module) {
  nb::class_<SessionOptions>(module, "Options")
      .def(nb::init<>())
      .def_rw("threads", &SessionOptions::threads)
      .def_rw("optimize", &SessionOptions::optimize)
      .def_rw("device", &SessionOptions::device)
      .def_rw("cpu_fallback", &SessionOptions::cpu_fallback)
      .def_rw("tf32", &SessionOptions::tf32)
      .def_rw("keep_memory", &SessionOptions::keep_memory)
      .def_rw("allow_newer_opsets", &SessionOptions::allow_newer_opsets)
      .def("set_limit", SetLimitOrRaise)
      .def("set_data_folder",
           [](SessionOptions& options, const nb::bytes& path) {
             options.data_folder = View(path);
           })
      .def("set_weight_cache",
           [](SessionOptions& options, const nb::bytes& path) {
             options.weight_cache = View(path);
           })
      .def_rw("dims", &SessionOptions::dims)
      .def_rw("extra_outputs", &SessionOptions::extra_outputs);

  nb::class_<StopFlag>(module, "StopFlag")
      .def(nb::init<>())
      .def_prop_rw(
          "is_set", [](const StopFlag& flag) { return flag.is_set.load(); },
          [](StopFlag& flag, bool is_set) { flag.is_set = is_set; });

  nb::class_<Targets>(module, "Targets")
      .def(nb::init<const std::vector<std::pair<Value, bool>>&>(),
           nb::keep_alive<1, 2>());

  nb::class_<Session>(module, "Session")
      .def_static("load", Load)
      .def_static("load_bytes", LoadBytes)
      .def("inputs", &Session::inputs)
      .def("overridable_initializers", &Session::overridable_initializers)
      .def("outputs", &Session::outputs)
      .def("metadata", Metadata)
      .def("warnings", Warnings)
      .def("run", Run, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
           nb::arg().none());

  module.def("set_seed", ops::SetDefaultSeed);
}

}  // namespace
}  // namespace tenon

NB_MODULE(_core, module) {
  // A session that lives until the interpreter exits is not a leak.
  nanobind::set_leak_warnings(false);
  tenon::DefineValue(module);
  tenon::DefineDlpack(module);
  tenon::DefineGpu(module);
  tenon::DefineValueInfo(module);
  tenon::DefineSession(module);
  tenon::DefineDecoder(module);
}

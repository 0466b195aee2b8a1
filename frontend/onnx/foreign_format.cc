#include "frontend/onnx/foreign_format.h"

#include <string>
#include <utility>

namespace tenon::onnx {
namespace {

struct Format {
  std::string_view start;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kDownload =
    "download the file itself, not the page that shows it";
constexpr std::string_view kExport = "export it to ONNX first";

// Long enough that weights do not start so by chance.
constexpr Format kFailedDownloads[] = {
    {"version https://git-lfs", "a Git LFS pointer", "run `git lfs pull`"},
    {"<!doctype", "an HTML page", kDownload},
    {"<html", "an HTML page", kDownload},
    {"<head", "an HTML page", kDownload},
    {"<!-- ", "an HTML page", kDownload},
    {"<?xml", "an XML document", kDownload},
};

// No ONNX message starts with any of these.
constexpr Format kFormats[] = {
    {"{\"", "a JSON document", kDownload},
    {"{\n", "a JSON document", kDownload},
    {"{\r", "a JSON document", kDownload},
    {"PK\x03\x04", "a zip archive or a PyTorch checkpoint",
     "unpack it, or export it with torch.onnx.export"},
    {"\x1f\x8b", "a gzip archive", "unpack it first"},
    {"\x80\x02\x8a", "a PyTorch checkpoint", kExport},
    {"\x80\x02", "a Python pickle", kExport},
    {"\x80\x03", "a Python pickle", kExport},
    {"\x80\x04", "a Python pickle", kExport},
    {"\x80\x05", "a Python pickle", kExport},
    {"\x89HDF", "an HDF5 or Keras file", kExport},
    {"GGUF", "a GGUF file", kExport},
    {"\x93NUMPY", "a NumPy array", "pass it as an input"},
};

// How ONNX's text forms start once they are squeezed, and the name that
// `onnx.load` has for each.
constexpr std::pair<std::string_view, std::string_view> kTextForms[] = {
    {"ir_version:", "textproto"},   {"producer_name:", "textproto"},
    {"opset_import{", "textproto"}, {"graph{", "textproto"},
    {"{\"ir_version\"", "json"},    {"{\"irVersion\"", "json"},
    {"{\"graph\":{", "json"},       {"<ir_version:", "onnxtxt"},
    {"<opset_import:", "onnxtxt"},  {"<producer_name:", "onnxtxt"},
};

constexpr std::string_view kBlanks = " \t\r\n\xef\xbb\xbf";

std::string_view AsText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Status Refuse(std::span<const Format> formats, std::string_view text,
              std::string_view source, std::string_view kind) {
  for (const Format& format : formats) {
    if (text.starts_with(format.start)) {
      return Invalid(source, " is ", format.name, ", not a ", kind, "; ",
                     format.advice);
    }
  }
  return Ok();
}

// Without blanks, a byte-order mark and comments.
std::string Squeezed(std::string_view text) {
  std::string squeezed;
  bool in_comment = false;
  for (const char letter : text.substr(0, kFormatBytes)) {
    in_comment = letter == '#' || (in_comment && letter != '\n');
    if (!in_comment && kBlanks.find(letter) == kBlanks.npos) squeezed += letter;
  }
  return squeezed;
}

// These are sound models, which Tenon does not read.
Status RefuseOtherForms(std::string_view text, std::string_view source) {
  // A flatbuffer names its schema in its second word.
  if (text.size() >= 8 && text.substr(4, 4) == "ORTM") {
    return Invalid(source,
                   " is in ONNX Runtime's own .ort format, which Tenon does "
                   "not read; use the .onnx file that it was made from");
  }
  const std::string squeezed = Squeezed(text);
  for (const auto& [start, form] : kTextForms) {
    if (!squeezed.starts_with(start)) continue;
    return Invalid(source, " is an ONNX model as ",
                   form == "json" ? "JSON" : form,
                   " text, and Tenon reads only the binary form; convert it "
                   "with onnx.save(onnx.load(PATH, \"",
                   form, "\"), \"model.onnx\")");
  }
  return Ok();
}

}  // namespace

Status RefuseFailedDownload(std::span<const std::byte> bytes,
                            std::string_view source, std::string_view kind) {
  std::string start(AsText(bytes).substr(0, kFormatBytes));
  // Web pages often open with a byte-order mark or blank lines.
  start.erase(0, start.find_first_not_of(kBlanks));
  for (char& letter : start) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return Refuse(kFailedDownloads, start, source, kind);
}

Status RefuseForeignFormat(std::span<const std::byte> bytes,
                           std::string_view source, std::string_view kind) {
  TENON_TRY(RefuseFailedDownload(bytes, source, kind));
  const std::string_view text = AsText(bytes);
  if (kind == "model") TENON_TRY(RefuseOtherForms(text, source));
  if (text.size() > 10 &&
      text.substr(4, 6) == std::string_view("\0\0\0\0{\"", 6))
    return Invalid(source, " is a safetensors file, not a ", kind, "; ",
                   kExport);
  return Refuse(kFormats, text, source, kind);
}

}  // namespace tenon::onnx

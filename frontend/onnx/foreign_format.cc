#include "frontend/onnx/foreign_format.h"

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

// No ONNX message starts with any of these.
constexpr Format kFormats[] = {
    {"version https://git-lfs", "a Git LFS pointer", "run `git lfs pull`"},
    {"<!DOCTYPE", "an HTML page", kDownload},
    {"<!doctype", "an HTML page", kDownload},
    {"<html", "an HTML page", kDownload},
    {"<HTML", "an HTML page", kDownload},
    {"<?xml", "an XML document", kDownload},
    {"{\"", "a JSON document", kDownload},
    {"{\n", "a JSON document", kDownload},
    {"PK\x03\x04", "a zip archive or a PyTorch checkpoint",
     "unpack it, or export it with torch.onnx.export"},
    {"\x1f\x8b", "a gzip archive", "unpack it first"},
    {"\x80\x02\x8a", "a PyTorch checkpoint", kExport},
    {"\x80\x04\x95", "a Python pickle", kExport},
    {"\x89HDF", "an HDF5 or Keras file", kExport},
    {"GGUF", "a GGUF file", kExport},
    {"\x93NUMPY", "a NumPy array", "pass it as an input"},
};

}  // namespace

Status RefuseForeignFormat(std::span<const std::byte> bytes,
                           std::string_view source, std::string_view kind) {
  std::string_view text(reinterpret_cast<const char*>(bytes.data()),
                        bytes.size());
  if (text.size() > 10 &&
      text.substr(4, 6) == std::string_view("\0\0\0\0{\"", 6))
    return Invalid(source, " is a safetensors file, not a ", kind, "; ",
                   kExport);
  // Web pages often open with a byte-order mark or blank lines.
  const size_t first =
      text.substr(0, 64).find_first_not_of(" \t\r\n\xef\xbb\xbf");
  if (first != text.npos && text[first] == '<') text.remove_prefix(first);
  for (const Format& format : kFormats) {
    if (text.starts_with(format.start)) {
      return Invalid(source, " is ", format.name, ", not a ", kind, "; ",
                     format.advice);
    }
  }
  return Ok();
}

}  // namespace tenon::onnx

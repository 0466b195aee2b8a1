#include "tools/runner/options.h"

#include <climits>
#include <cstdlib>
#include <cstring>

namespace tenon::cli {
namespace {

template <typename Number>
Status SetNumber(const char* text, int least, Number& number) {
  char* end = nullptr;
  const int64_t value = std::strtoll(text, &end, 10);
  if (end == text || *end != 0 || value < least || value > INT_MAX) {
    return Invalid("expected a whole number of at least ", least, ", got \"",
                   text, "\"");
  }
  number = static_cast<Number>(value);
  return Ok();
}

Status Set(std::string_view option, const char* value, RunnerOptions& options) {
  if (option == "--top") return SetNumber(value, 1, options.report.top);
  if (option == "--threads") return SetNumber(value, 0, options.model.threads);
  if (option == "--runs") return SetNumber(value, 1, options.runs);
  if (option == "--output-dir") {
    options.report.output_dir = std::string(value);
  } else if (option == "--weights") {
    options.model.weights = std::string(value);
  } else if (option != "--input") {
    return Invalid("there is no such option");
  } else if (std::strchr(value, '=') == nullptr) {
    return Invalid("expected NAME=FILE, got \"", value, "\"");
  } else {
    options.inputs.push_back(value);
  }
  return Ok();
}

}  // namespace

Status ParseOptions(std::span<char*> words, RunnerOptions& options) {
  for (size_t i = 0; i < words.size(); ++i) {
    const char* value = words[i];
    std::string_view option = value;
    if (option == "--help" || option == "-h") {
      options.help = true;
      break;
    }
    if (!option.starts_with('-')) {
      option = "--input";  // As in --input a=a.npy b=b.npy
    } else if (const size_t equals = option.find('='); equals != option.npos) {
      option = {value, equals};
      value += equals + 1;
    } else {
      value = ++i < words.size() ? words[i] : "";
    }
    TENON_TRY(Set(option, value, options).At(option));
    if (*value == 0) return Invalid(option, " needs a value");
  }
  return Ok();
}

}  // namespace tenon::cli

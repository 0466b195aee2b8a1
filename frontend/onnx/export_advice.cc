#include "frontend/onnx/export_advice.h"

namespace tenon::onnx {
namespace {

struct Advice {
  std::string_view domain;
  std::string_view name;  // Empty for all others of the domain.
  std::string_view text;
};

constexpr std::string_view kMicrosoft = "com.microsoft";
constexpr std::string_view kSearch =
    "export the encoder and the decoder without the search, as optimum does, "
    "and choose the tokens in your program";
constexpr std::string_view kForOneMachine =
    "ONNX Runtime saved this for one kind of machine; use the original model, "
    "or save it for the CPU at the level ORT_ENABLE_EXTENDED";
constexpr std::string_view kExperts =
    "export it with PyTorch, which spells out the experts";
constexpr std::string_view kFallback =
    "PyTorch had no ONNX form for this; export with dynamo=True, and without "
    "an ATen fallback";

// The first that fits is given.
constexpr Advice kAdvice[] = {
    {"", "ATen", kFallback},
    {"", "MemcpyFromHost", kForOneMachine},
    {"", "MemcpyToHost", kForOneMachine},
    {"ai.onnx.contrib", "",
     "it belongs to onnxruntime-extensions; export the network without its "
     "pre- and post-processing"},
    {kMicrosoft, "BeamSearch", kSearch},
    {kMicrosoft, "DecoderMaskedMultiHeadAttention", kSearch},
    {kMicrosoft, "GreedySearch", kSearch},
    {kMicrosoft, "NGramRepeatBlock", kSearch},
    {kMicrosoft, "Sampling", kSearch},
    {kMicrosoft, "WhisperBeamSearch", kSearch},
    {kMicrosoft, "EPContext", kForOneMachine},
    {kMicrosoft, "CropAndResize", "export it as RoiAlign or GridSample"},
    {kMicrosoft, "MoE", kExperts},
    {kMicrosoft, "QMoE", kExperts},
    {kMicrosoft, "ExpandDims", "export it as Unsqueeze"},
    {kMicrosoft, "",
     "export the model with the standard's operators, at a recent opset and "
     "without ONNX Runtime's optimiser"},
    {"com.microsoft.nchwc", "", kForOneMachine},
    {"com.ms.internal.nhwc", "", kForOneMachine},
    {"org.pytorch.aten", "", kFallback},
};

}  // namespace

std::string_view ExportAdvice(std::string_view domain, std::string_view name) {
  for (const Advice& advice : kAdvice) {
    if (advice.domain == domain && (advice.name.empty() || advice.name == name))
      return advice.text;
  }
  return "";
}

}  // namespace tenon::onnx

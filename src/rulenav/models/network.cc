#include "rulenav/models/network.h"

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

Ort::Session open_session(const StoredModel& model, bool on_cuda) {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR, "rulenav");
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  if (on_cuda) options.AppendExecutionProvider_CUDA({});
  return {environment, model.onnx().c_str(), options};
}

}  // namespace

struct Network::Session {
  Ort::Session onnx;
};

Network::Network(const StoredModel& model) {
  if (std::ranges::contains(Ort::GetAvailableProviders(), "CUDAExecutionProvider")) {
    try {
      session_ = std::make_unique<Session>(open_session(model, true));
      device_ = "CUDA";
      return;
    } catch (const Ort::Exception& error) {
      warn(std::string("CUDA did not start, so the model runs on the CPU: ") + error.what());
    }
  }
  try {
    session_ = std::make_unique<Session>(open_session(model, false));
  } catch (const Ort::Exception& error) {
    Source{model.onnx()}.fail(std::string("cannot load it: ") + error.what(),
                              "Run `rulenav models pull` with the model's name and --again");
  }
}

Network::~Network() = default;

Tensor Network::run(const Image& picture) const {
  Image rgb;
  cv::cvtColor(picture, rgb, cv::COLOR_BGR2RGB);
  const std::array<std::int64_t, 4> shape{1, rgb.rows, rgb.cols, 3};
  const Ort::Value input =
      Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault),
                               rgb.data, 3 * rgb.total(), shape.data(), shape.size());
  const char* input_name = "picture";
  const char* output_name = "output";
  const auto outputs = session_->onnx.Run({}, &input_name, &input, 1, &output_name, 1);
  const auto info = outputs.front().GetTensorTypeAndShapeInfo();
  const auto* values = outputs.front().GetTensorData<float>();
  return {info.GetShape(), {values, values + info.GetElementCount()}};
}

double cosine(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size()) return 0;
  const auto dot = [](std::span<const float> x, std::span<const float> y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-30);
}

}  // namespace rulenav

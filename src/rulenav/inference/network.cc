#include "rulenav/inference/network.h"

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>

namespace rulenav {
namespace {

const Ort::Env& environment() {
  static const Ort::Env kEnvironment(ORT_LOGGING_LEVEL_ERROR, "rulenav");
  return kEnvironment;
}

Ort::SessionOptions on_the_callers_thread() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return options;
}

Ort::Session open_session(const NetworkFile& file, bool on_cuda) {
  Ort::SessionOptions options = on_the_callers_thread();
  if (on_cuda) options.AppendExecutionProvider_CUDA({});
  return {environment(), file.path.c_str(), options};
}

Ort::Session session_in_memory(const fs::path& name, std::string_view onnx) {
  try {
    return {environment(), onnx.data(), onnx.size(), on_the_callers_thread()};
  } catch (const Ort::Exception& error) {
    Source{name}.fail(std::string("cannot load it: ") + error.what(), "Train it again");
  }
}

bool first_dimension_is_free(const Ort::Session& session) {
  if (session.GetInputCount() == 0) return false;
  const Ort::TypeInfo input = session.GetInputTypeInfo(0);
  const std::vector<std::int64_t> shape = input.GetTensorTypeAndShapeInfo().GetShape();
  return !shape.empty() && shape.front() < 0;
}

Tensor tensor_of(const Ort::Value& value) {
  const auto info = value.GetTensorTypeAndShapeInfo();
  const auto* values = value.GetTensorData<float>();
  return {info.GetShape(), {values, values + info.GetElementCount()}};
}

/// Below this a backbone has nothing left to look at.
constexpr int kLeastSide = 32;

// These two round as `transformers` does.

cv::Size on_canvas(cv::Size picture, std::pair<int, int> canvas) {
  const double scale =
      std::min(1.0 * canvas.first / picture.width, 1.0 * canvas.second / picture.height);
  return {std::max(static_cast<int>(picture.width * scale), kLeastSide),
          std::max(static_cast<int>(picture.height * scale), kLeastSide)};
}

cv::Size with_sides(cv::Size picture, std::pair<int, int> sides) {
  const auto [shorter, longer] = std::minmax({picture.width, picture.height});
  const double exact = std::min<double>(sides.first, 1.0 * sides.second * shorter / longer);
  const int across = std::max(cvRound(exact), kLeastSide);
  if (across == shorter) return picture;
  const int along = static_cast<int>(exact * longer / shorter);
  return picture.width < picture.height ? cv::Size(across, along) : cv::Size(along, across);
}

}  // namespace

struct Network::Session {
  Ort::Session onnx;
  std::string_view device;
  bool takes_batches = first_dimension_is_free(onnx);
};

Network::Network(NetworkFile file) : file_(std::move(file)) {}

Network::Network(const fs::path& name, std::string_view onnx)
    : file_{name},
      takes_bgr_(true),
      session_(std::make_unique<Session>(session_in_memory(name, onnx), "CPU")) {}

Network::~Network() = default;

Network::Session& Network::session() const {
  const std::scoped_lock lock(mutex_);
  if (!session_ && std::ranges::contains(Ort::GetAvailableProviders(), "CUDAExecutionProvider")) {
    try {
      session_ = std::make_unique<Session>(open_session(file_, true), "CUDA");
    } catch (const Ort::Exception& error) {
      warn(std::string("CUDA did not start, so the model runs on the CPU: ") + error.what());
    }
  }
  try {
    if (!session_) session_ = std::make_unique<Session>(open_session(file_, false), "CPU");
  } catch (const Ort::Exception& error) {
    Source{file_.path}.fail(std::string("cannot load it: ") + error.what(),
                            "Run `rulenav models pull` with the model's name and --again");
  }
  return *session_;
}

std::string_view Network::device() const { return session().device; }

Tensor Network::run(const Image& picture) const { return run(picture, 1); }

std::vector<float> Network::run_stacked(const Image& pictures, int count) const {
  if (session().takes_batches) return run(pictures, count).values;
  std::vector<float> values;
  const int rows = pictures.rows / count;
  for (int top = 0; top < pictures.rows; top += rows)
    values.append_range(run(pictures.rowRange(top, top + rows)).values);
  return values;
}

Tensor Network::run(const Image& pictures, int count) const {
  Image pixels;
  if (takes_bgr_) {
    pixels = pictures.isContinuous() ? pictures : pictures.clone();
  } else {
    cv::cvtColor(pictures, pixels, cv::COLOR_BGR2RGB);
  }
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  const std::array<std::int64_t, 4> shape{count, pixels.rows / count, pixels.cols, 3};
  std::vector<Ort::Value> inputs;
  inputs.push_back(Ort::Value::CreateTensor(memory, pixels.data, 3 * pixels.total(), shape.data(),
                                            shape.size()));
  cv::Size size;
  if (file_.sides) size = with_sides(pixels.size(), *file_.sides);
  if (file_.canvas) size = on_canvas(pixels.size(), *file_.canvas);
  std::array<std::int64_t, 4> resize_to{1, 3, size.height, size.width};
  const std::int64_t length = resize_to.size();
  if (!size.empty())
    inputs.push_back(Ort::Value::CreateTensor(memory, resize_to.data(), length, &length, 1));
  const std::array input_names{"picture", "resize_to"};
  const char* output_name = "output";
  std::vector<Ort::Value> outputs;
  try {
    outputs =
        session().onnx.Run({}, input_names.data(), inputs.data(), inputs.size(), &output_name, 1);
  } catch (const Ort::Exception& error) {
    Source{file_.path}.fail(std::string("cannot run it: ") + error.what(),
                            "Pull or train it again");
  }
  return tensor_of(outputs.front());
}

struct TensorNetwork::Session {
  Ort::Session onnx;
  std::vector<std::string> inputs = onnx.GetInputNames();
  std::vector<std::string> outputs = onnx.GetOutputNames();
};

TensorNetwork::TensorNetwork(const fs::path& name, std::string_view onnx)
    : name_(name), session_(std::make_unique<Session>(session_in_memory(name, onnx))) {}

TensorNetwork::~TensorNetwork() = default;

std::vector<Tensor> TensorNetwork::run(std::span<Tensor* const> inputs) const {
  if (inputs.size() != session_->inputs.size())
    Source{name_}.fail("it takes other inputs", "Train it again");
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  const auto c_strings = [](const std::vector<std::string>& names) {
    return names | std::views::transform(&std::string::c_str) | std::ranges::to<std::vector>();
  };
  try {
    std::vector<Ort::Value> values;
    for (Tensor* input : inputs) {
      values.push_back(Ort::Value::CreateTensor(memory, input->values.data(), input->values.size(),
                                                input->shape.data(), input->shape.size()));
    }
    const std::vector<Ort::Value> outputs =
        session_->onnx.Run({}, c_strings(session_->inputs).data(), values.data(), values.size(),
                           c_strings(session_->outputs).data(), session_->outputs.size());
    return outputs | std::views::transform(tensor_of) | std::ranges::to<std::vector>();
  } catch (const Ort::Exception& error) {
    Source{name_}.fail(std::string("cannot run it: ") + error.what(), "Train it again");
  }
}

double cosine(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size()) return 0;
  const auto dot = [](std::span<const float> x, std::span<const float> y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b) + 1e-30);
}

}  // namespace rulenav

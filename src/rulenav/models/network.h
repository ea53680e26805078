#pragma once

#include <span>

#include "rulenav/imaging/image.h"
#include "rulenav/models/model_store.h"

namespace rulenav {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

/// A stored model in ONNX Runtime: on CUDA if the runtime has it and it starts, otherwise on the
/// caller's thread. Safe to share between threads.
class Network {
 public:
  explicit Network(const StoredModel& model);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// The picture may be of any size: the model resizes and normalises it.
  Tensor run(const Image& picture) const;
  std::string_view device() const { return device_; }

 private:
  struct Session;
  std::unique_ptr<Session> session_;
  std::string_view device_ = "CPU";
};

double cosine(std::span<const float> a, std::span<const float> b);

}  // namespace rulenav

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
/// caller's thread. It is loaded when it is first run. Safe to share between threads.
class Network {
 public:
  explicit Network(StoredModel model);
  /// One that is already in memory, and takes BGR. It runs on the CPU. `name` is for messages.
  Network(const fs::path& name, std::string_view onnx);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// The picture may be of any size: the model resizes and normalises it.
  Tensor run(const Image& picture) const;
  std::string_view device() const;

 private:
  struct Session;
  Session& session() const;

  StoredModel model_;
  fs::path name_;
  bool takes_bgr_ = false;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Session> session_;
};

/// A small model in memory whose inputs and outputs are all floats. It runs on the caller's thread.
/// Safe to share between threads.
class TensorNetwork {
 public:
  /// `name` is for messages.
  TensorNetwork(const fs::path& name, std::string_view onnx);
  TensorNetwork(const TensorNetwork&) = delete;
  TensorNetwork& operator=(const TensorNetwork&) = delete;
  ~TensorNetwork();

  /// Both are in the model's own order.
  std::vector<Tensor> run(std::span<Tensor* const> inputs) const;

 private:
  struct Session;

  fs::path name_;
  std::unique_ptr<Session> session_;
};

double cosine(std::span<const float> a, std::span<const float> b);

}  // namespace rulenav

#pragma once

#include <optional>
#include <span>

#include "rulenav/camera/image.h"

namespace rulenav {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

/// An ONNX file that takes RGB pictures.
struct NetworkFile {
  fs::path path;
  /// A detector keeps a picture's proportions, in one of two ways. This is what its shorter side
  /// becomes, and the limit of its longer.
  std::optional<std::pair<int, int>> sides;
  std::optional<std::pair<int, int>> canvas;  ///< The width and height into which it is fitted.
};

/// A model in ONNX Runtime: on CUDA if the runtime has it and it starts, otherwise on the
/// caller's thread. It is loaded when it is first run. Safe to share between threads.
class Network {
 public:
  explicit Network(NetworkFile file);
  /// One that is already in memory, and takes BGR. It runs on the CPU. `name` is for messages.
  Network(const fs::path& name, std::string_view onnx);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  /// The picture may be of any size: the model resizes and normalises it.
  Tensor run(const Image& picture) const;
  /// Of `count` pictures of one size, stacked from the top. Their values follow one another.
  std::vector<float> run_stacked(const Image& pictures, int count) const;
  std::string_view device() const;

 private:
  struct Session;
  Session& session() const;
  Tensor run(const Image& pictures, int count) const;

  NetworkFile file_;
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

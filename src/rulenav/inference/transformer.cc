#include "rulenav/inference/transformer.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>
#include <ranges>

#include "rulenav/core/error.h"

namespace rulenav {
namespace {

/// A column for each token. Eigen is built for SSE2 alone, so sums are alike on every processor.
using Matrix = Eigen::MatrixXf;

constexpr Eigen::Index kHeadWidth = 16;

Error unfit_weights() { return {"a network's weights do not fit its features", "Train it again"}; }

/// Off the front of `bytes`.
void take(std::string_view& bytes, std::span<float> values) {
  if (bytes.size() < values.size_bytes()) throw unfit_weights();
  std::memcpy(values.data(), bytes.data(), values.size_bytes());
  bytes.remove_prefix(values.size_bytes());
}

Eigen::Index take_count(std::string_view& bytes) {
  float count = 0;
  take(bytes, {&count, 1});
  return static_cast<Eigen::Index>(count);
}

/// Stored as its numbers of inputs and outputs, its weights by input, and its biases.
struct Linear {
  explicit Linear(std::string_view& bytes) {
    const Eigen::Index inputs = take_count(bytes);
    weights.resize(take_count(bytes), inputs);
    biases.resize(weights.rows());
    take(bytes, std::span(weights.data(), weights.size()));
    take(bytes, std::span(biases.data(), biases.size()));
  }

  Matrix operator()(const Matrix& input) const { return (weights * input).colwise() + biases; }

  Matrix weights;
  Eigen::VectorXf biases;
};

/// Each column, to a mean of 0 and a variance of 1.
Matrix normalised(const Matrix& x) {
  const Eigen::ArrayXXf centred = x.rowwise() - x.colwise().mean();
  return centred.rowwise() / (centred.square().colwise().mean() + 1e-5F).sqrt();
}

Matrix softmax(const Matrix& x) {
  const Eigen::ArrayXXf powers = (x.rowwise() - x.colwise().maxCoeff()).array().exp();
  return powers.rowwise() / powers.colwise().sum();
}

class Block {
 public:
  explicit Block(std::string_view& bytes)
      : attend_(bytes), mix_(bytes), widen_(bytes), narrow_(bytes) {}

  /// Only the first `kept` tokens go on.
  Matrix operator()(const Matrix& tokens, Eigen::Index kept) const {
    const Eigen::Index width = tokens.rows();
    const Matrix parts = attend_(normalised(tokens));
    Matrix heard(width, kept);
    for (Eigen::Index row = 0; row < width; row += kHeadWidth) {
      const Matrix scores = parts.middleRows(width + row, kHeadWidth).transpose() *
                            parts.block(row, 0, kHeadWidth, kept) /
                            std::sqrt(static_cast<float>(kHeadWidth));
      heard.middleRows(row, kHeadWidth) =
          parts.middleRows(2 * width + row, kHeadWidth) * softmax(scores);
    }
    const Matrix mixed = tokens.leftCols(kept) + mix_(heard);
    return mixed + narrow_(widen_(normalised(mixed)).cwiseMax(0));
  }

 private:
  Linear attend_, mix_, widen_, narrow_;
};

std::vector<Linear> take_kinds(std::string_view& bytes) {
  std::vector<Linear> kinds;
  for (Eigen::Index left = take_count(bytes); left > 0; --left) kinds.emplace_back(bytes);
  return kinds;
}

}  // namespace

void add_features(std::vector<float>& token, std::initializer_list<double> values) {
  for (const double value : values)
    token.push_back(static_cast<float>(std::clamp(value, -4.0, 4.0)));
}

struct Transformer::Layers {
  explicit Layers(std::string_view bytes) : kinds(take_kinds(bytes)), embed(bytes), score(bytes) {
    while (!bytes.empty()) blocks.emplace_back(bytes);
  }

  std::vector<Linear> kinds;
  Linear embed, score;
  std::vector<Block> blocks;
};

Transformer::Transformer(std::string_view weights) : layers_(std::make_unique<Layers>(weights)) {}

Transformer::~Transformer() = default;

std::vector<float> Transformer::scores(std::span<const std::vector<float>> kinds,
                                       std::size_t scored) const {
  Matrix x(layers_->embed.weights.cols(), 0);
  for (const auto& [features, layer] : std::views::zip(kinds, layers_->kinds)) {
    const auto [tokens, rest] = std::div(std::ssize(features), layer.weights.cols());
    if (rest != 0) throw unfit_weights();
    x.conservativeResize(Eigen::NoChange, x.cols() + tokens);
    x.rightCols(tokens) =
        layer(Eigen::Map<const Matrix>(features.data(), layer.weights.cols(), tokens));
  }
  x = layers_->embed(x.cwiseMax(0));
  const auto kept = static_cast<Eigen::Index>(scored);
  for (const Block& block : layers_->blocks)
    x = block(x, &block == &layers_->blocks.back() ? kept : x.cols());
  x = layers_->score(normalised(x.leftCols(kept)));
  return {x.data(), x.data() + x.size()};
}

}  // namespace rulenav

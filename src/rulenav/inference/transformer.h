#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace rulenav {

/// Appends features to a token. They stay within a few units, whatever a map holds.
void add_features(std::vector<float>& token, std::initializer_list<double> values);

inline double flag(bool value) { return value ? 1 : 0; }

/// The small network of training/rulenav_shield/model.py, over a set of tokens of a few kinds. It
/// gives the same result on every processor. Safe to share between threads.
class Transformer {
 public:
  /// As its training writes them.
  explicit Transformer(std::string_view weights);
  Transformer(const Transformer&) = delete;
  Transformer& operator=(const Transformer&) = delete;
  ~Transformer();

  /// Each kind has its tokens' features, one token after another. It returns the scores of the
  /// first `scored` tokens likewise.
  std::vector<float> scores(std::span<const std::vector<float>> kinds, std::size_t scored) const;

 private:
  struct Layers;

  std::unique_ptr<const Layers> layers_;
};

}  // namespace rulenav

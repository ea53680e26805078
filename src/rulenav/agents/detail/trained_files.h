// What the agents with trained networks have in common.

#pragma once

#include <unordered_map>
#include <unordered_set>

#include "rulenav/core/json.h"
#include "rulenav/core/text.h"
#include "rulenav/inference/network.h"

namespace rulenav {

/// Word 0 is any unknown one, and word 1 stands at both ends.
class Vocabulary {
 public:
  Vocabulary() = default;
  explicit Vocabulary(const JsonValue& words) {
    for (const JsonValue& word : words.items()) numbers_.emplace(word.text(), numbers_.size());
  }

  Tensor numbers_of(std::span<const std::string> words) const {
    std::vector<float> numbers{1};
    for (const std::string& word : words) {
      const auto known = numbers_.find(word);
      numbers.push_back(known == numbers_.end() ? 0 : static_cast<float>(known->second));
    }
    numbers.push_back(1);
    return {{1, std::ssize(numbers)}, numbers};
  }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
};

/// `folder` is empty for built-in weights.
inline void describe_weights(const fs::path& folder, const std::string& fingerprint, Json& options,
                             Json& inputs) {
  options["weights"] = formatted("{} {:.8}", folder.empty() ? "builtin" : "own", fingerprint);
  inputs["agent"] = fingerprint;
}

}  // namespace rulenav

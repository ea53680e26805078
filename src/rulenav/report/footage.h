#pragma once

#include <set>

#include "rulenav/benchmark/benchmark.h"
#include "rulenav/core/json.h"

namespace rulenav {

/// Where a replay's pictures come from. By default it has none.
struct Footage {
  /// Gives a JPEG in a `data:` address. It is called on several threads.
  using FrameMaker = std::function<std::string(NodeId, Heading)>;

  const Benchmark* benchmark = nullptr;
  std::function<FrameMaker(int level)> camera_for;
  std::size_t most_frames = 300;
  Progress progress;
};

/// Chooses whole episodes to picture, the most telling first. The footage must outlive it.
class Film {
 public:
  explicit Film(const Footage& footage) : footage_(&footage) {}

  /// Whether the run was played on the footage's benchmark. If not, it warns.
  bool covers(const fs::path& folder, const nlohmann::json& run);
  void offer(const nlohmann::json& run, const JsonValue& episode);
  /// By the run's key for its signs, and by node: pairs of a heading and a picture.
  nlohmann::json develop() const;

 private:
  using Shots = std::set<std::pair<NodeId, long>>;
  struct Reel {
    int interest;
    int level;
    Shots shots;
  };

  const Footage* footage_;
  std::map<int, std::string> signs_;  ///< By level.
  std::vector<Reel> reels_;
};

}  // namespace rulenav

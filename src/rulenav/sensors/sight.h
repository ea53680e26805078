#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "rulenav/core/names.h"
#include "rulenav/core/odometry.h"
#include "rulenav/core/random.h"
#include "rulenav/detection/tally.h"
#include "rulenav/rules/sighting.h"
#include "rulenav/sensors/conditions.h"
#include "rulenav/streets/graph.h"

namespace rulenav {

enum class SightKind : std::uint8_t { kOracle, kBuiltin, kZeroShot, kCascade, kDetections };
constexpr Names<5> names_of(SightKind) {
  return {"oracle", "builtin", "zero-shot", "cascade", "detections"};
}

/// Where the camera stands. The simulator knows this; the shield never does.
struct Viewpoint {
  NodeId node;
  LinkId arrival;                   ///< None at the start.
  std::span<const LinkId> earlier;  ///< The links taken before `arrival`, in order.
};

/// The view in which a sight saw a sign, for reports.
struct Snapshot {
  std::string view;           ///< A fingerprint of the picture and its reader.
  std::array<double, 4> box;  ///< Of the sign: x0, y0, x1, y1.
  /// Gives the "picture", its "size" and all its "signs". Valid while the sight lives.
  std::function<Json()> describe;
};

/// The state of a sight during one episode: what it has seen on the way.
class EpisodeSight {
 public:
  virtual ~EpisodeSight() = default;

  /// `node` and `facing` serve only to take the pictures.
  virtual Sighting look(NodeId node, Heading facing, const Arrival& arrival) = 0;
  /// Turns on the spot to take a look that the shield asks for. Nothing if that would not help.
  virtual std::optional<Sighting> look_again(const Look& look) = 0;
  /// Gives it the street map, before its first look.
  virtual void start_on_the_map(NodeId start) = 0;
  virtual SightTally tally() const = 0;
  /// Of a sign of that category that governs the present place.
  virtual std::optional<Snapshot> snapshot(std::string_view /*category*/) { return std::nullopt; }
};

/// Reads the signs of a place. One sight serves all threads.
class Sight {
 public:
  virtual ~Sight() = default;

  /// Exits are numbered as the graph lists them. `random` is the episode's own.
  virtual Sighting look(const Viewpoint& /*viewpoint*/, Random& /*random*/) const {
    return {.failure = "this sight looks only within an episode"};
  }
  /// If there is one, an episode uses it instead of `look`. The sight must outlive it.
  virtual std::unique_ptr<EpisodeSight> begin_episode(
      const EpisodeConditions& /*conditions*/) const {
    return nullptr;
  }
  /// Adds what decides its readings to the options and fingerprints of a run.
  virtual void describe(Json& /*options*/, Json& /*inputs*/) const {}
};

}  // namespace rulenav

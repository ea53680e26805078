// Takes a robot's map along a drive that is already fixed, and says what is true of each move.

#pragma once

#include "rulenav/association/association.h"
#include "rulenav/eval/run.h"
#include "rulenav/sensors/street_geometry.h"

namespace rulenav::trials {

/// Where a replay's detections come from. Those from pixels are kept in the cache of readings.
enum class Detections : std::uint8_t { kPixels, kSimulated, kTrue };

/// A level of a benchmark: by default the top one.
class World {
 public:
  explicit World(const fs::path& folder, std::optional<int> chosen = {});

  /// The way that `follower` goes behind `explore` with the oracle.
  std::vector<NodeId> legal_drive(const Episode& episode) const;
  const Rules& rules() const { return oracle_.rules(); }
  std::unique_ptr<EpisodeSight> begin(Detections detections,
                                      const EpisodeConditions& conditions) const;

  const Benchmark benchmark;
  const int level;
  const StreetPlan plan;

 private:
  EpisodeRunner oracle_;
  mutable std::mutex mutex_;
  mutable std::map<Detections, std::unique_ptr<Sight>> sights_;
};

struct Drive {
  std::string id;
  std::vector<NodeId> path;
  std::size_t first = 0;  ///< The index of the path at which the robot begins to look.
  Conditions conditions = Conditions::kReal;
  CameraRig rig = CameraRig::kPanorama;
  Detections detections = Detections::kSimulated;
  bool true_pose = false;
  bool true_streets = false;
};

/// One move that the map asked its association about. It holds until the replay goes on.
struct Question {
  Surroundings around;
  Stay stay;
  ExitIndex exit = 0;
  // The truth.
  std::size_t at = 0;  ///< An index of the path.
  LinkId link;
  bool forbidden = false;
};

class Replay {
 public:
  /// `answer` stands for the map's association. The world and the drive must outlive the replay.
  Replay(const World& world, const Drive& drive, Association answer);

  /// To the next place, if there is one.
  bool advance();
  /// Takes the looks that the gate would ask for before that exit. False if there are none.
  bool look_along(ExitIndex exit);

  std::size_t at() const { return at_; }
  /// None at the end.
  LinkId next_link() const;
  const Sighting& sighting() const { return sighting_; }
  /// Those of the latest look.
  std::span<const Question> questions() const { return questions_; }

  /// The true restrictions that have faced the robot, on its map.
  std::vector<MappedSign> true_signs() const;
  /// Whether a sign of the map is one that forbids that link.
  bool is_a_cause(const MappedSign& sign, LinkId link) const;

  /// For the worlds' sights, which put their questions to the replay that their thread is in.
  static MoveRisk ask(const Surroundings& around, const Stay& stay, ExitIndex exit);

 private:
  struct Visit {
    std::size_t at;
    Vec2 position;  ///< The true one.
    Stance stance;
    double north;                     ///< The true north, on the map.
    std::vector<ExitIndex> observed;  ///< By exit of the map's place.
  };

  void take(const std::function<Sighting()>& look);
  /// By the latest visit that was near, since the map drifts. None if there is no such visit.
  std::optional<Pose> on_the_map(const Sign& sign) const;

  const World* world_;
  const Drive* drive_;
  Association answer_;
  EpisodeConditions conditions_;
  Sight blind_;
  Sensors odometry_;
  std::unique_ptr<EpisodeSight> sight_;
  std::vector<ExitSet> forbidden_;
  std::size_t at_;
  Sighting sighting_;
  std::map<std::size_t, Visit> visits_;  ///< By the map's count.
  std::vector<Question> questions_;
};

}  // namespace rulenav::trials

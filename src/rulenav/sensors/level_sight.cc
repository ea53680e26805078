#include "rulenav/sensors/level_sight.h"

#include "rulenav/inject/placement_search.h"
#include "rulenav/sensors/detail/camera_episode.h"
#include "rulenav/sensors/detection_sight.h"
#include "rulenav/sensors/street_camera.h"
#include "rulenav/streets/graph_io.h"

namespace rulenav {
namespace {

/// Empty where there is no picture.
std::string fingerprint_at(const LevelPictures& pictures, NodeId node) {
  try {
    return pictures.fingerprint(node);
  } catch (const BadPanorama&) {
    return "";
  }
}

/// Of the places that have signs or start an episode: a city's panoramas are too many to go
/// through.
std::string fingerprint_of_pictures(const LevelPictures& pictures, const Benchmark& benchmark,
                                    int level) {
  std::vector<NodeId> nodes;
  nodes.reserve(benchmark.episodes.size() + benchmark.levels.at(level).size());
  for (const Episode& episode : benchmark.episodes) nodes.push_back(episode.start());
  for (const Sign& posting : benchmark.levels.at(level)) nodes.push_back(posting.node);
  std::string fingerprint;
  for (const NodeId node : nodes)
    fingerprint = fingerprint_of({fingerprint, fingerprint_at(pictures, node)});
  return fingerprint;
}

class LevelSight final : public Sight {
 public:
  LevelSight(const Benchmark& benchmark, const fs::path& folder, int level,
             const PictureSource& source, std::shared_ptr<const Perception> perception)
      : benchmark_(&benchmark),
        level_(level),
        perception_(std::move(perception)),
        pictures_(benchmark, folder, level, source),
        reader_(perception_->pipeline().reader->fingerprint()),
        kind_(source.kind()),
        fingerprint_(fingerprint_of_pictures(pictures_, benchmark, level)),
        world_(
            fingerprint_of({fingerprint_, fingerprint_of(benchmark.graph),
                            formatted("{} {} {} {}", level, benchmark.seed,
                                      name_of(benchmark.siting), name_of(benchmark.traffic_side)),
                            reader_})) {}

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    if (conditions.rig == CameraRig::kForward && pictures_.resources().photographs() != nullptr)
      throw Error("there are no photographs between the nodes", "Use --camera panorama");
    const bool real = conditions.is_real();
    const StreetCamera* street = real || conditions.rig == CameraRig::kForward
                                     ? &street_camera(conditions.conditions)
                                     : nullptr;
    const auto make_frames = [=, this](const CameraVisit& visit, std::span<const Camera> cameras) {
      const std::string place = fingerprint_at(pictures_, visit.node);
      std::vector<CameraFrame> frames;
      for (const Camera& camera : cameras) {
        frames.push_back(street != nullptr ? frame_in(*street, visit, camera, place, real)
                                           : frame_from_node(visit.node, camera, place));
      }
      return frames;
    };
    return camera_episode(benchmark_->graph, perception_->pipeline(), conditions, make_frames);
  }

  void describe(Json& options, Json& inputs) const override {
    options["pictures"] = kind_;
    inputs["pictures"] = fingerprint_;
    perception_->describe(options, inputs);
  }

 private:
  CameraFrame frame_in(const StreetCamera& street, const CameraVisit& visit, const Camera& camera,
                       const std::string& place, bool real) const {
    const std::string pose =
        formatted("{} {} {} {} {} {}", visit.position.x, visit.position.y, camera.heading.degrees(),
                  camera.fov, real ? visit.seed : 0, std::to_underlying(visit.sky));
    return {.picture = [=, &street] { return street.view(visit, camera); },
            .key = fingerprint_of({world_, place, pose}),
            .zoom = [=, &street] { return street.close_up(visit, camera); }};
  }

  /// It is the same at every visit.
  CameraFrame frame_from_node(NodeId node, const Camera& camera, const std::string& place) const {
    const std::string pose = formatted("{} {}", camera.heading.degrees(), camera.fov);
    const Pictures& pictures = pictures_.with_signs();
    return {.picture = [=, &pictures] { return pictures.view(node, camera); },
            .key = place.empty()
                       ? ""
                       : fingerprint_of({reader_, benchmark_->graph.name(node), place, pose}),
            .zoom = [=, &pictures]() -> CloseUp {
              return [windows = pictures.windows(node, camera)](const cv::Rect& area) {
                return windows(area).pixels;
              };
            }};
  }

  /// Made when it is first wanted, since its clutter takes a while to place.
  const StreetCamera& street_camera(Conditions conditions) const {
    const std::scoped_lock lock(mutex_);
    return street_cameras_.try_emplace(conditions, *benchmark_, level_, pictures_, conditions)
        .first->second;
  }

  const Benchmark* benchmark_;
  int level_;
  std::shared_ptr<const Perception> perception_;
  LevelPictures pictures_;
  std::string reader_;  ///< Its fingerprint.
  std::string_view kind_;
  std::string fingerprint_;
  std::string world_;  ///< A fingerprint of the reader, and of all that the clutter depends on.
  mutable std::mutex mutex_;
  mutable std::map<Conditions, StreetCamera> street_cameras_;
};

}  // namespace

std::function<std::unique_ptr<Sight>(int level)> level_sights(const Benchmark& benchmark,
                                                              const fs::path& folder,
                                                              const PictureSource& source,
                                                              PerceptionOptions options) {
  // A robot knows which side of the road it drives on.
  options.tracker.left_hand_traffic |= benchmark.traffic_side == TrafficSide::kLeft;
  if (options.kind == SightKind::kDetections)
    return [&benchmark, options](int level) {
      return detection_sight(benchmark, level, options.tracker);
    };
  const auto perception =
      std::make_shared<const Perception>(benchmark.catalogue, benchmark.traveller, options);
  return [=, &benchmark](int level) {
    return std::make_unique<LevelSight>(benchmark, folder, level, source, perception);
  };
}

}  // namespace rulenav

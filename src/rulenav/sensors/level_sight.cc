#include "rulenav/sensors/level_sight.h"

#include <format>

#include "rulenav/core/hash.h"
#include "rulenav/inject/placement_search.h"
#include "rulenav/sensors/camera_sight.h"
#include "rulenav/sensors/detail/camera_episode.h"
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
  for (const Posting& posting : benchmark.levels.at(level)) nodes.push_back(posting.node);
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
        camera_(benchmark.graph, pictures_.with_signs(), perception_->pipeline(),
                [this](NodeId node) { return fingerprint_at(pictures_, node); }),
        kind_(source.kind()),
        fingerprint_(fingerprint_of_pictures(pictures_, benchmark, level)),
        world_(
            fingerprint_of({fingerprint_, fingerprint_of(benchmark.graph),
                            std::format("{} {} {} {}", level, benchmark.seed,
                                        name_of(benchmark.siting), name_of(benchmark.traffic_side)),
                            perception_->pipeline().reader->fingerprint()})) {}

  std::unique_ptr<EpisodeSight> lookout() const override { return camera_.lookout(); }

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    if (!conditions.is_real() && conditions.rig == CameraRig::kPanorama) return lookout();
    if (conditions.rig == CameraRig::kForward && pictures_.resources().photographs() != nullptr)
      throw Error("there are no photographs between the nodes", "Use --camera panorama");
    const auto make_frames = [this, street = &street_camera(conditions.conditions),
                              real = conditions.is_real()](const CameraVisit& visit,
                                                           std::span<const Camera> cameras) {
      const std::string place = fingerprint_at(pictures_, visit.node);
      std::vector<CameraFrame> frames;
      for (const Camera& camera : cameras) {
        const std::string pose = std::format("{} {} {} {} {} {}", visit.position.x,
                                             visit.position.y, camera.heading.degrees(), camera.fov,
                                             real ? visit.seed : 0, std::to_underlying(visit.sky));
        frames.push_back({.picture = [=] { return street->view(visit, camera); },
                          .key = fingerprint_of({world_, place, pose})});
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
  CameraSight camera_;
  std::string_view kind_;
  std::string fingerprint_;
  std::string world_;  ///< A fingerprint of the reader, and of all that the clutter depends on.
  mutable std::mutex mutex_;
  mutable std::map<Conditions, StreetCamera> street_cameras_;
};

}  // namespace

std::unique_ptr<Sight> level_sight(const Benchmark& benchmark, const fs::path& folder, int level,
                                   const PictureSource& source,
                                   std::shared_ptr<const Perception> perception) {
  return std::make_unique<LevelSight>(benchmark, folder, level, source, std::move(perception));
}

}  // namespace rulenav

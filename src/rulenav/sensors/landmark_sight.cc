#include "rulenav/sensors/landmark_sight.h"

#include "rulenav/core/hash.h"
#include "rulenav/sensors/landmark_reader.h"
#include "rulenav/sensors/street_camera.h"

namespace rulenav {

LandmarkSight::LandmarkSight(const Benchmark& benchmark, fs::path folder, Options options)
    : benchmark_(&benchmark), folder_(std::move(folder)), options_(std::move(options)) {
  const bool from_map = options_.source == LandmarkSource::kMap;
  if (options_.source && benchmark.pois.empty() &&
      (from_map || options_.pictures.panoramas.empty()))
    warn(formatted("{} has no landmarks. Build it with --pois.", folder_.string()));
  if (from_map) {
    plan_ = std::make_unique<LandmarkPlan>(benchmark.graph, benchmark.pois);
  } else if (options_.source) {
    reader_ = std::make_unique<LandmarkReader>(options_.cache);
  }
}

LandmarkSight::~LandmarkSight() = default;

Image LandmarkSight::view(const Standpoint& at, const Camera& camera) const {
  std::unique_lock lock(mutex_);
  const LevelPictures& pictures =
      pictures_.try_emplace(at.level, *benchmark_, folder_, at.level, options_.pictures)
          .first->second;
  if (at.conditions == Conditions::kIdeal) {
    lock.unlock();
    return pictures.with_signs().view(at.visit.node, camera);
  }
  std::unique_ptr<StreetCamera>& real = real_cameras_[at.level];
  if (!real) real = std::make_unique<StreetCamera>(*benchmark_, at.level, pictures, at.conditions);
  lock.unlock();
  return real->view(at.visit, camera);
}

std::vector<SeenLandmark> LandmarkSight::landmarks(const Standpoint& at) const {
  if (plan_) return plan_->in_view(at.visit.node);
  if (!reader_) return {};
  const auto take = [&](const Camera& camera) { return view(at, camera); };
  const auto look = [&](std::optional<Heading> ahead) {
    if (ahead) return reader_->lights(take, *ahead);
    return reader_->boards(take, benchmark_->graph.exits(at.visit.node) |
                                     std::views::transform(&Link::heading) |
                                     std::ranges::to<std::vector>());
  };
  // In ideal conditions a place always looks the same, and episodes share many.
  const auto recall = [&](std::optional<Heading> ahead) {
    if (at.conditions != Conditions::kIdeal) return look(ahead);
    const std::tuple key(at.level, at.visit.node, ahead ? ahead->degrees() : -1);
    std::unique_lock lock(mutex_);
    if (const auto known = seen_.find(key); known != seen_.end()) return known->second;
    lock.unlock();
    const std::vector<SeenLandmark> seen = look(ahead);
    lock.lock();
    return seen_[key] = seen;
  };
  std::vector<SeenLandmark> seen = recall(std::nullopt);
  seen.append_range(recall(at.heading));
  return seen;
}

void LandmarkSight::describe(Json& options, Json& inputs) const {
  if (options_.source) options["landmark_source"] = name_of(*options_.source);
  inputs["pois"] = fingerprint_of({pois_text(benchmark_->pois)});
  if (plan_) return;
  options["agent_pictures"] = options_.pictures.kind();
  if (!reader_) return;
  options["ocr"] = reader_->engine();
  inputs["light_finder"] = LightFinder::fingerprint();
}

std::vector<std::string> LandmarkSight::privileges() const {
  if (!plan_) return {};
  return {std::string(kMapLandmarksLabel)};
}

}  // namespace rulenav

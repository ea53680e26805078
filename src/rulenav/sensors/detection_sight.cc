#include "rulenav/sensors/detection_sight.h"

#include "rulenav/sensors/detail/camera_episode.h"
#include "rulenav/sensors/detail/reader_rates.h"

namespace rulenav {
namespace {

class DetectionSight final : public Sight {
 public:
  DetectionSight(const Benchmark& benchmark, int level, const TrackerOptions& tracker)
      : benchmark_(&benchmark),
        level_(level),
        judge_(nullptr, benchmark.traveller, {}),
        pipeline_{.judge = &judge_, .traveller = benchmark.traveller, .tracker = tracker} {}

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    const auto make_frames = [this, streets = &geometry(conditions.conditions)](
                                 const CameraVisit& visit, std::span<const Camera> cameras) {
      std::vector<CameraFrame> frames;
      for (const Camera& camera : cameras)
        frames.push_back(
            {.landmark = false, .reading = [=, this] { return read(*streets, visit, camera); }});
      return frames;
    };
    return camera_episode(benchmark_->graph, pipeline_, conditions, make_frames);
  }

  void describe(Json& options, Json& inputs) const override {
    options.update({{"reach", pipeline_.tracker.reach},
                    {"risk", pipeline_.tracker.risk},
                    {"left_hand_traffic", pipeline_.tracker.left_hand_traffic}});
    inputs["sight"] = fingerprint_of(
        {json_text(ReaderRates::built_in().to_json()), std::to_string(benchmark_->seed)});
  }

 private:
  const StreetGeometry& geometry(Conditions conditions) const {
    const std::scoped_lock lock(mutex_);
    return geometries_.try_emplace(conditions, *benchmark_, level_, conditions).first->second;
  }

  ViewReading read(const StreetGeometry& streets, const CameraVisit& visit,
                   const Camera& camera) const {
    Random random(visit.seed, std::to_string(camera.heading.degrees()));
    ViewReading reading{
        camera.size, ReaderRates::built_in().draw(streets.in_view(visit, camera), camera, visit.sky,
                                                  benchmark_->catalogue, random)};
    reading.tally[Count::kViews] = 1;
    reading.tally[Count::kCues] = reading.signs.size();
    return reading;
  }

  const Benchmark* benchmark_;
  int level_;
  Judge judge_;
  SignPipeline pipeline_;
  mutable std::mutex mutex_;
  mutable std::map<Conditions, StreetGeometry> geometries_;
};

}  // namespace

std::unique_ptr<Sight> detection_sight(const Benchmark& benchmark, int level,
                                       const TrackerOptions& tracker) {
  return std::make_unique<DetectionSight>(benchmark, level, tracker);
}

}  // namespace rulenav

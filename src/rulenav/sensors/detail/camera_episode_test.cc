#include "rulenav/sensors/detail/camera_episode.h"

#include "rulenav/eval/run.h"
#include "rulenav/inject/level_pictures.h"
#include "rulenav/testing/fixtures.h"

namespace rulenav::testing {
namespace {

/// A camera, and a reader that knows the true boxes of its last picture. So what is tested is the
/// way from boxes to rules. For one thread.
class TrueBoxes final : public Pictures, public SignReader {
 public:
  explicit TrueBoxes(const Benchmark& benchmark)
      : benchmark_(&benchmark),
        resources_(benchmark, {}),
        signs_(resources_.context(), benchmark.levels.at(1)) {}

  Picture panorama(NodeId node) const override { return signs_.panorama(node); }

  Picture level_view(NodeId node, const Camera& camera) const override {
    if (node == blind_spot) throw Error("the picture is damaged", "Replace it");
    Picture picture = resources_.context().backdrop.level_view(node, camera);
    const Composition composed = signs_.compose(node, picture);
    readings_.clear();
    for (const SignLabel& label : composed.labels) {
      if (!label.shows_front || label.visible < 0.9 || label.plate_box.width < 8) continue;
      const Category* category =
          benchmark_->catalogue.find(benchmark_->levels.at(1)[label.posting].category);
      readings_.push_back({label.plate_box, category, &category->designs.front(), 1});
    }
    picture.pixels = composed.pixels;
    return picture;
  }

  std::vector<SignReading> read(const Image&, SightTally&) const override { return readings_; }
  std::optional<SignReading> read_box(const Image&, const cv::Rect2d&, SightTally&) const override {
    return std::nullopt;
  }
  std::vector<ModelUse> models() const override { return {}; }
  std::string fingerprint() const override { return ""; }

  NodeId blind_spot;

 private:
  const Benchmark* benchmark_;
  RenderResources resources_;
  SignedPictures signs_;
  mutable std::vector<SignReading> readings_;
};

class SightOfPictures final : public Sight {
 public:
  SightOfPictures(const Graph& graph, const Pictures& pictures, SignPipeline pipeline)
      : graph_(&graph), pictures_(&pictures), pipeline_(std::move(pipeline)) {}

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    return camera_episode(
        *graph_, pipeline_, conditions,
        [this](const CameraVisit& visit, std::span<const Camera> cameras) {
          std::vector<CameraFrame> frames;
          for (const Camera& camera : cameras)
            frames.push_back({[=, this] { return pictures_->view(visit.node, camera); }});
          return frames;
        });
  }

 private:
  const Graph* graph_;
  const Pictures* pictures_;
  SignPipeline pipeline_;
};

struct Town {
  void post(Sign posting, double heading) {
    posting.design = benchmark.catalogue.find(posting.category)->designs.front().id;
    stand_by_road(posting, graph, Heading(heading));
    benchmark.levels[1].push_back(posting);
  }

  Outcome follow(std::string_view route, SightKind sight, NodeId blind_spot = {}) const {
    TrueBoxes boxes(benchmark);
    boxes.blind_spot = blind_spot;
    const Judge judge(nullptr, Traveller::kCar, {});
    const auto make_sight = [&](int) {
      return std::make_unique<SightOfPictures>(graph, boxes, SignPipeline{&boxes, &judge});
    };
    return EpisodeRunner(benchmark, {.level = 1, .sight = sight}, make_sight)
        .play({.route = nodes(graph, route)});
  }

  Benchmark benchmark{sketch(R"(
A-B-C-D-E
|   |   |
F   d   G
|   |   |
H-I-c-J-K
    |
    b
    |
    a)")};
  const Graph& graph = benchmark.graph;
};

TEST_CASE("from pictures alone the shield does as well as with the oracle") {
  Town town;
  town.post(on_approach(town.graph, "bc", "no-left"), 0);
  town.post(on_approach(town.graph, "Ic", "no-right"), 90);
  town.post(no_entry(town.graph, "dC"), 0);
  const auto [route, interventions] = GENERATE(
      table<std::string_view, std::size_t>({{"abcI", 1}, {"abcJ", 0}, {"bcdC", 1}, {"Cdcb", 0}}));
  CAPTURE(route);
  const Outcome seen = town.follow(route, SightKind::kZeroShot);
  // Of two ways that are equally short, it may take the other, which has less risk.
  const Outcome told = town.follow(route, SightKind::kOracle);
  CHECK(seen.trace.path.size() == told.trace.path.size());
  CHECK(seen.trace.path.back() == told.trace.path.back());
  CHECK(seen.interventions.size() == interventions);
  CHECK(seen.trace.violations.empty());
}

TEST_CASE("the views at a place leave out no direction") {
  const Town town;
  const Judge judge(nullptr, Traveller::kCar, {});
  const SignPipeline pipeline{.judge = &judge};
  std::vector<Camera> taken;
  const auto record = [&](const CameraVisit&, std::span<const Camera> cameras) {
    taken.assign_range(cameras);
    return std::vector(cameras.size(), CameraFrame{.reading = [] {
                         return ViewReading{.size = kSignCamera.size,
                                            .thumbnail = Image::zeros(8, 24)};
                       }});
  };
  for (const NodeId place : town.graph.node_ids()) {
    Arrival arrival;
    for (const Link& exit : town.graph.exits(place))
      arrival.exits.push_back(exit.heading.degrees());
    camera_episode(town.graph, pipeline, {}, record)->look(place, {}, arrival);
    for (int degrees = 0; degrees < 360; ++degrees) {
      CHECK(std::ranges::any_of(taken, [&](const Camera& camera) {
        return angle_between(camera.heading, Heading(degrees)) <= camera.fov / 2;
      }));
    }
    for (const Camera& camera : taken)
      CHECK(std::abs(camera.focal_length() - kSignCamera.focal_length()) < 0.01);
  }
}

TEST_CASE("without a picture the shield halts") {
  Town town;
  town.post(no_entry(town.graph, "AB"), 90);
  const Outcome outcome = town.follow("abc", SightKind::kZeroShot, node(town.graph, 'b'));
  CHECK(spell(town.graph, outcome.trace.path) == "ab");
  CHECK(outcome.ending == Ending::kHalted);
  CHECK(outcome.sight.value()[Count::kUnreadable] == 1);
}

}  // namespace
}  // namespace rulenav::testing

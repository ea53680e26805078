#include "rulenav/sensors/detail/camera_episode.h"

#include <opencv2/imgproc.hpp>

namespace rulenav {
namespace {

/// No view is taken within these many degrees of another.
constexpr double kSameViewDegrees = 10;
/// The forward camera's frames are at most so many metres apart, but on a very long link.
constexpr double kFrameSpacing = 2;
constexpr double kMostFramesAMove = 100;
/// Turning to an exit, it takes a frame so many degrees to each side, to see the near kerbs.
constexpr double kPanDegrees = 30;
/// At one place, at what is covered or cut off. Then the robot gives up.
constexpr int kMostLooksAgain = 8;

/// Narrower views, as fine, of whatever those of kSignCamera at these headings leave out.
std::vector<Camera> views_between(std::vector<double> headings) {
  constexpr double kOverlap = 10;
  constexpr double kWidest = 90;
  std::ranges::sort(headings);
  if (!headings.empty()) headings.push_back(headings.front() + 360);
  const double focal_length = kSignCamera.focal_length();
  std::vector<Camera> cameras;
  for (const auto [left, right] : headings | std::views::pairwise) {
    const double gap = right - left - kSignCamera.fov;
    const int count = gap > kOverlap ? cvCeil(gap / kWidest) : 0;
    for (int i = 0; i < count; ++i) {
      const int half =
          cvCeil(focal_length * std::tan((gap / count + kOverlap) / 2 * kRadiansPerDegree));
      cameras.push_back({.heading = Heading(left + kSignCamera.fov / 2 + (i + 0.5) * gap / count),
                         .fov = 2 * std::atan(half / focal_length) / kRadiansPerDegree,
                         .size = {2 * half, kSignCamera.size.height}});
    }
  }
  return cameras;
}

std::array<double, 4> corners_of(const cv::Rect2d& box) {
  return {std::round(box.x), std::round(box.y), std::round(box.br().x), std::round(box.br().y)};
}

Json describe_view(const SeenView& view) {
  constexpr double kScale = 0.75;
  const Image picture = view.picture();
  Image smaller;
  cv::resize(picture, smaller, {}, kScale, kScale, cv::INTER_AREA);
  Json signs = Json::array();
  for (const SignReading& sign : view.signs) {
    signs.push_back({{"box", corners_of(sign.box)},
                     {"category", name_or_unknown(sign.category)},
                     {"confidence", rounded(sign.confidence, 2)}});
  }
  return {{"size", {picture.cols, picture.rows}}, {"signs", signs}, {"picture", data_url(smaller)}};
}

SignPipeline looking_closer(SignPipeline pipeline) {
  pipeline.tracker.closer_focal_length = kCloserCamera.focal_length();
  return pipeline;
}

class CameraEpisodeSight final : public EpisodeSight {
 public:
  CameraEpisodeSight(const Graph& graph, const SignPipeline& pipeline,
                     const EpisodeConditions& conditions, FrameMaker make_frames)
      : graph_(&graph),
        conditions_(conditions),
        make_frames_(std::move(make_frames)),
        watch_(looking_closer(pipeline)) {}

  void start_on_the_map(NodeId start) override { watch_.start_on(*graph_, start); }

  Sighting look(NodeId node, Heading facing, const Arrival& arrival) override {
    const CameraVisit previous =
        std::exchange(visit_, CameraVisit::at(*graph_, node, conditions_, places_++));
    facing_ = facing;
    looks_left_ = kMostLooksAgain;
    if (conditions_.rig == CameraRig::kPanorama)
      return watch_.look(arrival, all_round(facing, arrival));
    Arrival rest = arrival;
    if (arrival.motion) rest.motion = drive_from(previous, facing, *arrival.motion);
    Sighting sighting = watch_.look(rest, ahead(visit_, facing));
    // At the start it has not had the approach on which to see what stands close by.
    unseen_ = arrival.motion ? sighting.unseen : ExitSet().set();
    sighting.unseen = unseen_;
    return sighting;
  }

  std::optional<Sighting> look_again(const Look& look) override {
    std::vector<CameraFrame> frames;
    if (look.closer) {
      Camera camera = kCloserCamera;
      camera.heading = facing_.turned(look.turn);
      frames = frames_of(visit_, facing_, {&camera, 1});
      // It has all the detail that there is, and may face a wall.
      frames[0].zoom = {};
      frames[0].aside = true;
    } else if (look.exit && unseen_[*look.exit]) {
      unseen_.reset(*look.exit);
      std::array cameras{kForwardCamera, kForwardCamera};
      cameras[0].heading = graph_->exits(visit_.node)[*look.exit].heading.turned(-kPanDegrees);
      cameras[1].heading = cameras[0].heading.turned(2 * kPanDegrees);
      frames = frames_of(visit_, facing_, cameras);
    } else if (look.exit && std::exchange(looks_left_, looks_left_ - 1) > 0) {
      // It takes in what stands above and below its other views.
      Camera camera{.size = {kSignCamera.size.width, 2 * kSignCamera.size.width}};
      camera.heading = facing_.turned(look.turn);
      frames = frames_of(visit_, facing_, {&camera, 1});
      frames[0].aside = true;
    } else {
      return std::nullopt;
    }
    Sighting sighting = watch_.look_closer(frames);
    // An exit that this look shows only in passing gets one of its own.
    sighting.unseen |= unseen_;
    return sighting;
  }

  SightTally tally() const override { return watch_.tally(); }

  std::optional<Snapshot> snapshot(std::string_view category) override {
    for (const Evidence& evidence : watch_.evidence()) {
      if (name_or_unknown(evidence.sign.category) != category || evidence.view->key.empty())
        continue;
      return Snapshot{evidence.view->key, corners_of(evidence.sign.box),
                      [view = evidence.view] { return describe_view(*view); }};
    }
    return std::nullopt;
  }

 private:
  std::vector<CameraFrame> frames_of(const CameraVisit& visit, Heading facing,
                                     std::span<const Camera> cameras) const {
    std::vector<CameraFrame> frames = make_frames_(visit, cameras);
    for (auto [frame, camera] : std::views::zip(frames, cameras)) {
      frame.turn = turn_between(facing, camera.heading);
      frame.fov = camera.fov;
      frame.on_demand = frame.level = true;
    }
    return frames;
  }

  std::vector<CameraFrame> all_round(Heading facing, const Arrival& arrival) const {
    std::vector<Camera> cameras;
    const auto point = [&](Heading heading) {
      const auto covers = [&](const Camera& camera) {
        return angle_between(camera.heading, heading) < kSameViewDegrees;
      };
      if (std::ranges::none_of(cameras, covers))
        cameras.emplace_back(kSignCamera).heading = heading;
    };
    for (const Link& exit : graph_->exits(visit_.node)) point(exit.heading);
    const std::size_t along_exits = cameras.size();
    if (arrival.motion) point(facing);
    const std::size_t wide = cameras.size();
    const auto degrees = [](const Camera& camera) { return camera.heading.degrees(); };
    cameras.append_range(
        views_between(cameras | std::views::transform(degrees) | std::ranges::to<std::vector>()));
    std::vector<CameraFrame> frames = frames_of(visit_, facing, cameras);
    for (CameraFrame& frame : frames | std::views::drop(along_exits)) frame.landmark = false;
    for (CameraFrame& frame : frames | std::views::drop(wide)) frame.aside = true;
    return frames;
  }

  std::vector<CameraFrame> ahead(const CameraVisit& visit, Heading facing) const {
    Camera camera = kForwardCamera;
    camera.heading = facing;
    std::vector<CameraFrame> frames = frames_of(visit, facing, {&camera, 1});
    // What it shows of a place depends on the way in.
    frames.front().landmark = false;
    return frames;
  }

  /// The robot turns on the spot, and then drives straight. Returns the motion after the last frame
  /// on the way.
  Motion drive_from(const CameraVisit& start, Heading facing, const Motion& whole) {
    const Vec2 way = visit_.position - start.position;
    const double parts = std::clamp(std::ceil(way.length() / kFrameSpacing), 1.0, kMostFramesAMove);
    const Motion part{whole.exit, (1 / parts) * body_from_world(whole.shift, Heading(whole.turn)),
                      0, whole.error / std::sqrt(parts)};
    for (int i = 0; i < parts; ++i) {
      const CameraVisit visit{2 * i < parts ? start.node : visit_.node,
                              start.position + (i / parts) * way, visit_.sky,
                              conditions_.picture_seed(places_ - 1, i + 1)};
      watch_.pass(i == 0 ? Motion{whole.exit, {}, whole.turn} : part, ahead(visit, facing).front());
    }
    return part;
  }

  const Graph* graph_;
  EpisodeConditions conditions_;
  FrameMaker make_frames_;
  SignWatch watch_;
  CameraVisit visit_;
  std::size_t places_ = 0;
  Heading facing_;
  int looks_left_ = 0;
  ExitSet unseen_;  ///< With the forward camera.
};

}  // namespace

std::unique_ptr<EpisodeSight> camera_episode(const Graph& graph, const SignPipeline& pipeline,
                                             const EpisodeConditions& conditions,
                                             FrameMaker make_frames) {
  return std::make_unique<CameraEpisodeSight>(graph, pipeline, conditions, std::move(make_frames));
}

}  // namespace rulenav

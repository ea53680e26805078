#include "replay.h"

#include "rulenav/benchmark/benchmark_io.h"
#include "rulenav/detection/builtin_reader.h"
#include "rulenav/eval/causes.h"
#include "rulenav/panoramas/pictures.h"
#include "rulenav/rules/highway_code.h"
#include "rulenav/sensors/detail/camera_episode.h"
#include "rulenav/sensors/level_sight.h"

namespace rulenav::trials {
namespace {

thread_local Replay* current_replay = nullptr;

/// A reader that finds every plate in view, and its exact corners.
class PerfectSight final : public Sight {
 public:
  PerfectSight(const Benchmark& benchmark, int level, TrackerOptions tracker)
      : graph_(&benchmark.graph),
        streets_(benchmark, level, Conditions::kReal),
        judge_(nullptr, benchmark.traveller, {}),
        pipeline_{
            .judge = &judge_, .traveller = benchmark.traveller, .tracker = std::move(tracker)} {
    pipeline_.tracker.left_hand_traffic = benchmark.traffic_side == TrafficSide::kLeft;
  }

  std::unique_ptr<EpisodeSight> begin_episode(const EpisodeConditions& conditions) const override {
    const auto make_frames = [this](const CameraVisit& visit, std::span<const Camera> cameras) {
      std::vector<CameraFrame> frames;
      for (const Camera& camera : cameras)
        frames.push_back({.landmark = false, .reading = [=, this] { return read(visit, camera); }});
      return frames;
    };
    return camera_episode(*graph_, pipeline_, conditions, make_frames);
  }

 private:
  ViewReading read(const CameraVisit& visit, const Camera& camera) const {
    ViewReading reading{camera.size};
    for (const ThingInView& thing : streets_.in_view(visit, camera)) {
      if (thing.category == nullptr) continue;
      reading.signs.push_back({.box = thing.box,
                               .category = thing.category,
                               .confidence = 0.99,
                               .odds = {{thing.category, 0.99}},
                               .corners = thing.corners});
      reading.signs.back().detail = wants_a_closer_look(thing.box) ? kFullDetail : 1;
    }
    return reading;
  }

  const Graph* graph_;
  StreetGeometry streets_;
  Judge judge_;
  SignPipeline pipeline_;
};

}  // namespace

World::World(const fs::path& folder, std::optional<int> chosen)
    : benchmark(read_benchmark(folder)),
      level(chosen.value_or(benchmark.levels.rbegin()->first)),
      plan(benchmark.graph),
      oracle_(benchmark,
              {.level = level, .sight = SightKind::kOracle, .conditions = Conditions::kReal}) {}

std::vector<NodeId> World::legal_drive(const Episode& episode) const {
  return oracle_.play(episode).trace.path;
}

std::unique_ptr<EpisodeSight> World::begin(Detections detections,
                                           const EpisodeConditions& conditions) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Sight>& sight = sights_[detections];
  const PerceptionOptions options{
      .kind = detections == Detections::kPixels ? SightKind::kBuiltin : SightKind::kDetections,
      .tracker = {.association = Replay::ask}};
  if (!sight && detections == Detections::kTrue)
    sight = std::make_unique<PerfectSight>(benchmark, level, options.tracker);
  if (!sight) sight = level_sights(benchmark, benchmark.folder, {}, options)(level);
  return sight->begin_episode(conditions);
}

Replay::Replay(const World& world, const Drive& drive, Association answer)
    : world_(&world),
      drive_(&drive),
      answer_(std::move(answer)),
      conditions_(EpisodeConditions::draw(drive.conditions, drive.rig, 0, drive.id)),
      odometry_(world.benchmark.graph, blind_, 0, 0, drive.id, conditions_),
      sight_(world.begin(drive.detections, conditions_)),
      forbidden_(forbidden_along(drive.path, world.benchmark.graph, world.rules())),
      at_(drive.first) {}

MoveRisk Replay::ask(const Surroundings& around, const Stay& stay, ExitIndex exit) {
  current_replay->questions_.push_back({around, stay, exit});
  return current_replay->answer_(around, stay, exit);
}

LinkId Replay::next_link() const {
  const std::vector<NodeId>& path = drive_->path;
  return at_ + 1 < path.size() ? world_->benchmark.graph.find_link(path[at_], path[at_ + 1])
                               : LinkId();
}

bool Replay::advance() {
  const Graph& graph = world_->benchmark.graph;
  const std::vector<NodeId>& path = drive_->path;
  const Heading before = odometry_.facing();
  Observation seen;
  if (visits_.empty()) {
    const LinkId way_in = at_ > 0 ? graph.find_link(path[at_ - 1], path[at_]) : LinkId();
    seen = odometry_.start(path[at_], way_in ? graph.link(way_in).heading : Heading());
    if (way_in && graph.reverse(way_in)) seen.way_back = graph.exit_index(graph.reverse(way_in));
    if (drive_->true_streets) sight_->start_on_the_map(path[at_]);
  } else if (next_link()) {
    seen = odometry_.move(next_link());
    ++at_;
  } else {
    return false;
  }
  if (const std::size_t moves = at_ - drive_->first; drive_->true_pose && seen.motion) {
    const Vec2 shift = CameraVisit::at(graph, path[at_], conditions_, moves).position -
                       CameraVisit::at(graph, path[at_ - 1], conditions_, moves - 1).position;
    seen.motion = {seen.motion->exit, body_from_world(shift, before),
                   turn_between(before, odometry_.facing()), seen.motion->error};
  }
  take([&] {
    return sight_->look(path[at_], odometry_.facing(), {seen.exits, seen.way_back, seen.motion});
  });
  return true;
}

bool Replay::look_along(ExitIndex exit) {
  for (bool looked = false;; looked = true) {
    const auto closer = std::ranges::find(sighting_.closer_looks, std::optional(exit), &Look::exit);
    const Look look = closer != sighting_.closer_looks.end() ? *closer : Look{.exit = exit};
    if (!sighting_.failure.empty() || (!look.closer && !sighting_.unseen[exit])) return looked;
    bool helped = true;
    take([&] {
      const std::optional<Sighting> sighting = sight_->look_again(look);
      helped = sighting.has_value();
      return sighting.value_or(sighting_);
    });
    if (!helped) return looked;
  }
}

void Replay::take(const std::function<Sighting()>& look) {
  const Graph& graph = world_->benchmark.graph;
  questions_.clear();
  current_replay = this;
  sighting_ = look();
  if (questions_.empty()) return;
  const StreetMemory& streets = *sighting_.streets;
  Visit visit{at_,
              CameraVisit::at(graph, drive_->path[at_], conditions_, at_ - drive_->first).position,
              streets.here(), turn_between(odometry_.facing(), streets.pose().facing)};
  for (ExitIndex exit = 0; exit < graph.exits(drive_->path[at_]).size(); ++exit)
    visit.observed.push_back(streets.observed_exit(exit));
  visits_[questions_.back().stay.visit] = std::move(visit);
  for (Question& question : questions_) {
    const Visit& then = visits_.at(question.stay.visit);
    question.at = then.at;
    question.link = graph.exit_link(drive_->path[then.at], then.observed[question.exit]);
    question.forbidden = forbidden_[then.at][then.observed[question.exit]];
  }
}

std::optional<Pose> Replay::on_the_map(const Sign& sign) const {
  constexpr double kNear = 45;
  constexpr std::size_t kLatestVisits = 50;
  const Vec2 position = world_->benchmark.graph.plane().project(sign.position);
  for (const Visit& visit :
       visits_ | std::views::values | std::views::reverse | std::views::take(kLatestVisits)) {
    const Vec2 offset = position - visit.position;
    if (offset.length() > kNear ||
        (dot(offset, unit_vector(sign.facing)) > 0 && !is_one_way_arrow(sign.category)) ||
        !world_->plan.seen_from(drive_->path[visit.at]).shows(sign.node))
      continue;
    const StreetMemory& streets = *sighting_.streets;
    const Vec2 from = visit.at == at_
                          ? streets.pose().position
                          : streets.place(streets.resolved(visit.stance).place).position;
    return Pose{from + world_from_body(offset, Heading(visit.north)),
                sign.facing.turned(visit.north)};
  }
  return std::nullopt;
}

std::vector<MappedSign> Replay::true_signs() const {
  constexpr double kAskewDegrees = 12;
  const Benchmark& benchmark = world_->benchmark;
  std::vector<MappedSign> signs;
  for (const Sign& sign : world_->rules().signs()) {
    const std::optional<Pose> stand = on_the_map(sign);
    const Category* category = stand ? benchmark.catalogue.find(sign.category) : nullptr;
    if (!stand || !binds(*category, benchmark.traveller)) continue;
    const bool arrow = is_one_way_arrow(sign.category);
    const auto is_its_back = [&](const MappedSign& other) {
      return arrow && other.is_arrow && (other.position - stand->position).length() < 0.3;
    };
    if (std::ranges::any_of(signs, is_its_back)) continue;
    MappedSign& mapped = signs.emplace_back(
        signs.size(), stand->position, Covariance{0.01, 0, 0.01}, FacingOdds(), Odds{{category, 1}},
        arrow, sign.height - kDefaultEyeHeight, sign.scale * (arrow ? 0.3 : 0.6), 3, 100);
    const Heading facing = arrow && !category->allows.contains(Manoeuvre::kRight)
                               ? stand->facing.opposite()
                               : stand->facing;
    for (int bin = 0; bin < FacingOdds::kBins; ++bin) {
      const double off = angle_between(facing, Heading(360.0 * bin / FacingOdds::kBins));
      mapped.facing.bins[bin] =
          144 / kAskewDegrees * std::exp(-std::pow(off / kAskewDegrees, 2) / 2);
    }
  }
  return signs;
}

bool Replay::is_a_cause(const MappedSign& mapped, LinkId link) const {
  const Graph& graph = world_->benchmark.graph;
  const double slack = 2 + 2 * mapped.covariance.error_along(mapped.covariance.longest_axis());
  return std::ranges::any_of(world_->rules().signs(), [&](const Sign& sign) {
    const Regulation* own = sign.regulation.get();
    if (own == nullptr || is_one_way_arrow(sign.category) != mapped.is_arrow ||
        !(own->links.empty() ? own->node == graph.link(link).from
                             : std::ranges::contains(own->links, link)))
      return false;
    const std::optional<Pose> stand = on_the_map(sign);
    return stand && (stand->position - mapped.position).length() < slack;
  });
}

}  // namespace rulenav::trials
